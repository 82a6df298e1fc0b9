-- The one row says what deleting or updating rows of a table would run into.
select
    (
        select min(cast(cast(conrelid as regclass) as text))
        from pg_constraint
        where confrelid = c.oid and confdeltype in ('c', 'n', 'd')
    ) as cascades_to,
    c.relreplident = 'd'
        and not exists (select from pg_index where indrelid = c.oid and indisprimary)
        and exists (select from pg_publication_tables where schemaname = {{ schema | literal }} and tablename = c.relname)
        as needs_replica_identity
from pg_class c
where c.oid = to_regclass({{ relation | literal }})
