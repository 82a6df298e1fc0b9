-- One row is a weight of a document in one cluster.
select t.bowsql_doc, t.bowsql_term, t.freq_norm
from {{ documents_terms }} t
join {{ clusters }} c on c.id = t.id
where c.cluster = {{ cluster }}
