-- One row is a document whose list of neighbours is full, with the score that a newcomer must reach.
select d.id, d.doc, n.similarity as floor
from {{ neighbors }} n
join {{ bowsql_documents }} d on d.id = n.id
where n.rank = {{ settings.top_k }}
