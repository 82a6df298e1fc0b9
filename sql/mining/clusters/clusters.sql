-- One row is a document, with its cluster. One that has no weighted term has none.
select d.id, c.cluster
from {{ bowsql_documents }} d
left join {{ labels }} c on c.doc = d.doc
