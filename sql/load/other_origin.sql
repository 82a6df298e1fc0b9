-- One row is a stored document that another file of the same name would overwrite.
select old.id, old.path
from {{ differing }} d
join {{ bowsql_files }} old on old.id = {{ text('d.id') }}
join {{ files }} f on f.id = old.id
where d.is_changed and f.path <> old.path
order by old.id
limit 1
