-- One row is a table or view in the corpus's schema.
select cast(c.relname as text) as name, obj_description(c.oid, 'pg_class') as comment
from pg_class c
join pg_namespace n on n.oid = c.relnamespace
where n.nspname = {{ schema | literal }} and c.relkind in ('r', 'p', 'v', 'm', 'f')
