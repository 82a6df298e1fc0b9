-- One row is a stored group that has a member with one of these ids.
select distinct g.group_id from {{ duplicates }} g join {{ ids }} i on i.id = g.id
