-- One row is a weight of a recommended document.
select t.bowsql_doc, t.bowsql_term, t.freq_norm
from {{ recommend_best }} r
join {{ bowsql_documents }} d on d.doc = r.doc
join {{ documents_terms }} t on t.id = d.id
where t.freq_norm > 0
