-- One row is a stored row of a list, in the columns of a pair that is yet to be ranked.
select r.id, r.neighbor_id, r.similarity, r.title, r.neighbor_title, m.part_value
from {{ stored }} r
join {{ members }} m on m.id = r.id
