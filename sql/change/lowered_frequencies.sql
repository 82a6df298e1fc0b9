-- One row is a term of departing documents, with the frequencies that remain.
select v.bowsql_term, v.doc_freq - t.doc_freq as doc_freq, v.term_freq - t.term_freq as term_freq
from (select bowsql_term, count(*) as doc_freq, {{ total('freq') }} as term_freq from {{ documents_terms }} t group by bowsql_term) t
join {{ vocabulary }} v on v.bowsql_term = t.bowsql_term
