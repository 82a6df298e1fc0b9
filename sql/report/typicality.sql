-- One row is a sampled document of a group. Those come first that are on average most similar to their group's.
with weights as (
    select g.number, t.bowsql_doc as doc, t.freq_norm, sum(t.freq_norm) over (partition by g.number, t.bowsql_term) as in_group
    from {{ vectors }} t
    join {{ grouped }} g on g.doc = t.bowsql_doc
)

select g.doc
from {{ grouped }} g
left join weights w on w.doc = g.doc
group by g.doc, g.place
order by {{ rounded('coalesce(sum(w.freq_norm * w.in_group), 0)') }} desc, g.place
