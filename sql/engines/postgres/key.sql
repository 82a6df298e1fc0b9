-- One row is a column of a table's primary key.
select cast(a.attname as text) as name
from pg_index i
join pg_attribute a on a.attrelid = i.indrelid and a.attnum = any(i.indkey)
where i.indrelid = to_regclass({{ relation | literal }}) and i.indisprimary
