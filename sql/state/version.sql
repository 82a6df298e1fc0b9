-- The one row is the last migration applied, and whether a build has ever finished.
select coalesce(max(version), 0) as version, (select count(*) from {{ bowsql_corpus }}) as builds from {{ bowsql_migrations }}
