-- One row is the text of a view of this database, which may name a file.
select view_definition from information_schema.views where table_schema not in ('information_schema', 'pg_catalog')
