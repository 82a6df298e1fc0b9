-- One row is a function that may be bowsql's, with the statement that drops it.
select cast(proname as text) as name, obj_description(oid, 'pg_proc') as comment, 'drop function ' || cast(oid as regprocedure) as removal
from pg_proc
where pronamespace = to_regnamespace({{ qualified_schema | literal }}) and proname like 'bow%'
