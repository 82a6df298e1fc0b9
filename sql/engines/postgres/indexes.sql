-- One row is an index of a table.
select cast(c.relname as text) as name, i.indisprimary as is_key
from pg_index i
join pg_class c on c.oid = i.indexrelid
where i.indrelid = to_regclass({{ relation | literal }})
