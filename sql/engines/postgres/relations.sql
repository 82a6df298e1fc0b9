-- One row is a table or view in the corpus's schema. One that is dropped and made again has another number.
select cast(c.relname as text) as name, cast(c.oid as bigint) as number
from pg_class c
join pg_namespace n on n.oid = c.relnamespace
where n.nspname = {{ schema | literal }} and c.relkind in ('r', 'v')
