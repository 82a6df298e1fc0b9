-- One row is a row of the source whose --changed-at value, which stands as its body, is not the one last seen.
select s.id, s.body
from {{ rows }} s
left join {{ documents }} d on d.id = s.id
left join {{ bowsql_seen }} l on l.id = {{ text('s.id') }}
where d.id is null or l.id is null or l.changed_at <> s.body
