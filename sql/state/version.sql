-- The one row is the last migration applied.
select coalesce(max(version), 0) as version from {{ bowsql_migrations }}
