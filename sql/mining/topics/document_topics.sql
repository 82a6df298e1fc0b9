-- One row is a topic of a document, with how much of the topic's vector the document holds.
select d.id, f.topic, f.weight
from {{ document_factors }} f
join {{ bowsql_documents }} d on d.doc = f.item
