-- One row is a way of writing a term. Format 1 could have several numbers for one; the lowest stays.
select part, word, word as shown, term, min(form) as form, bowsql_term as term_number
from {{ bowsql_forms }} f
group by part, word, term, bowsql_term
