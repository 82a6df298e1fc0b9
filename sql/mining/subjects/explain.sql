-- One row is a word or a subject of two documents, with its part of their score by subject.
select
    case when a.bowsql_term < 0 then 'subject' else 'word' end as kind,
    v.word, v.term,
    a.freq_norm * b.freq_norm as contribution,
    a.freq_norm * b.freq_norm / nullif(greatest(sum(a.freq_norm * b.freq_norm) over (), 0), 0) as share,
    a.freq_norm as aweight, b.freq_norm as bweight,
    -a.bowsql_term as bowsql_subject
from {{ vectors }} a
join {{ vectors }} b on b.bowsql_term = a.bowsql_term
left join {{ vocabulary }} v on v.bowsql_term = a.bowsql_term
where a.bowsql_doc = {{ adoc }} and b.bowsql_doc = {{ bdoc }}
order by {{ rounded('a.freq_norm * b.freq_norm') }} desc, v.term, a.bowsql_term desc
