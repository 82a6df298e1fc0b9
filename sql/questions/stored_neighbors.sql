-- One row is a stored neighbour of one document.
select rank, neighbor_id as id, neighbor_title as title, similarity
from {{ neighbors }} n
where id = {{ id | literal }}
order by rank
{{ first_rows(n) }}
