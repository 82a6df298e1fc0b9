-- One row is a weight of a sampled document.
select t.bowsql_doc, t.bowsql_term, t.freq_norm
from {{ sample }} s
join {{ documents_terms }} t on t.bowsql_doc = s.doc
where t.freq_norm > 0
