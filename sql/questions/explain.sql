-- One row is a term that two documents share, with its part of their cosine.
with parts as (
    select a.bowsql_term, a.freq as afreq, b.freq as bfreq, a.freq_norm * b.freq_norm as contribution
    from {{ documents_terms }} a
    join {{ documents_terms }} b on b.bowsql_term = a.bowsql_term
    where a.id = {{ aid | literal }} and b.id = {{ bid | literal }} and a.freq_norm > 0 and b.freq_norm > 0
)

select v.word, v.term, p.contribution, p.contribution / sum(p.contribution) over () as share, p.afreq, p.bfreq, v.doc_freq
from parts p
join {{ vocabulary }} v on v.bowsql_term = p.bowsql_term
order by {{ rounded('p.contribution') }} desc, v.term
