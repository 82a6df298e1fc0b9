-- One row is a stored row of a list in which a title is out of date, with today's titles.
select r.id, r.rank, a.title, b.title as neighbor_title
from {{ stored }} r
join {{ bowsql_documents }} a on a.id = r.id
join {{ bowsql_documents }} b on b.id = r.neighbor_id
where (r.id in (select id from {{ updated }} u) or r.neighbor_id in (select id from {{ updated }} u))
    and (r.title is distinct from a.title or r.neighbor_title is distinct from b.title)
