-- One row is a document that loses a neighbour from a full list, and so has to look for its next best.
select distinct d.id
from {{ pairs_of }} p
join {{ bowsql_documents }} d on d.id = p.other
join {{ floors }} f on f.doc = d.doc
where p.similarity >= f.floor
