-- One row is a table or view in the corpus's schema.
select cast(c.relname as text) as name, (
    select description from pg_description where objoid = c.oid and classoid = c.tableoid and objsubid = 0
) as comment
from pg_class c
where c.relnamespace = (select oid from pg_namespace where nspname = {{ schema | literal }}) and c.relkind in ('r', 'p', 'v', 'm', 'f')
