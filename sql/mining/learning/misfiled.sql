-- One row is a document that has both a value and a prediction, or neither.
select v.id
from {{ values }} v
left join {{ predictions }} p on p.id = v.id
where (v.value is null) = (p.id is null)
