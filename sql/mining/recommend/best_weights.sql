-- One row is a weight of a recommended document.
select t.bowsql_doc, t.bowsql_term, t.freq_norm
from {{ best }} r
join {{ documents_terms }} t on t.id = r.id
where t.freq_norm > 0
