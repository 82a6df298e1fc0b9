-- One row is a document that loses a neighbour from a full list, and so has to look for its next best.
select distinct f.id
from {{ pairs_of }} p
join {{ bowsql_floors }} f on f.id = p.other
where p.similarity >= f.floor
