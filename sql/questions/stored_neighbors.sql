-- One row is a stored neighbour of one document.
select n.rank, n.neighbor_id as id, n.neighbor_title as title, n.similarity, s.id is not null as is_served
from {{ neighbors }} n
left join {{ served }} s on s.id = n.neighbor_id
where n.id = {{ id | literal }}
order by n.rank
{{ first_rows(n) }}
