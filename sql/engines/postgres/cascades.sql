-- One row is a user's table whose foreign key would lose or change rows when those of this table are deleted.
select cast(cast(conrelid as regclass) as text) as name
from pg_constraint
where confrelid = to_regclass({{ relation | literal }}) and confdeltype in ('c', 'n', 'd')
