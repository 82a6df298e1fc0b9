-- One row is a new text's part in a subject: halfway between where its words put it and where its neighbours are.
with pulls as (
    select w.bowsql_doc, 0 as origin, l.bowsql_subject, sum(w.freq_norm * l.weight) as weight
    from {{ weights }} w
    join {{ bowsql_loadings }} l on l.bowsql_term = w.bowsql_term
    where w.freq_norm > 0
    group by w.bowsql_doc, l.bowsql_subject
    union all
    select s.adoc, 1, c.bowsql_subject, sum(s.similarity * c.weight)
    from {{ scores }} s
    join {{ bowsql_coordinates }} c on c.bowsql_doc = s.bdoc
    group by s.adoc, c.bowsql_subject
),

summed as (
    select bowsql_doc, bowsql_subject, sum(weight / length) as weight
    from (select p.*, sqrt(sum(weight * weight) over (partition by bowsql_doc, origin)) as length from pulls p) p
    where length > {{ negligible | literal }}
    group by bowsql_doc, bowsql_subject
)

select bowsql_doc, bowsql_subject, weight / length as weight
from (select s.*, sqrt(sum(weight * weight) over (partition by bowsql_doc)) as length from summed s) s
where length > {{ negligible | literal }}
