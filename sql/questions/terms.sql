-- One row is an included term of one document, the heaviest first.
select v.word, v.term, t.freq_norm as weight, t.freq, v.doc_freq
from {{ documents_terms }} t
join {{ vocabulary }} v on v.bowsql_term = t.bowsql_term
where t.id = {{ id | literal }} and t.freq_incl
order by {{ rounded('t.freq_norm') }} desc, v.term
{{ first_rows(n) }}
