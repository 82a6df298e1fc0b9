-- One row is a stored document that a different file of the same name, from another folder, would overwrite.
select o.id, o.folder
from {{ differing }} d
join {{ bowsql_origins }} o on o.id = {{ text('d.id') }}
where d.is_changed and o.folder <> {{ folder | literal }}
order by o.id
limit 1
