-- One row is a term that keeps the company of some words: the cosine of their loadings, lowered if the term is rare.
with wanted as (
    select l.bowsql_subject, sum(w.freq_norm * l.weight) as weight
    from {{ vectors }} w
    join {{ bowsql_loadings }} l on l.bowsql_term = w.bowsql_term
    where w.freq_norm > 0
    group by l.bowsql_subject
),

cosines as (
    select l.bowsql_term, sum(l.weight * w.weight) / nullif(sqrt(sum(l.weight * l.weight) * sum(w.weight * w.weight)), 0) as cosine
    from wanted w
    join {{ bowsql_loadings }} l on l.bowsql_subject = w.bowsql_subject
    group by l.bowsql_term
)

select v.word, v.term, {{ rounded('c.cosine * v.doc_freq / (v.doc_freq + 2)') }} as similarity, v.doc_freq
from cosines c
join {{ vocabulary }} v on v.bowsql_term = c.bowsql_term
where c.cosine > 0 and v.doc_freq > 0 and not exists (select 1 from {{ vectors }} w where w.bowsql_term = c.bowsql_term)
order by similarity desc, v.term
{{ first_rows(n) }}
