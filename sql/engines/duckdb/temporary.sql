-- One row is a temporary table or view, such as a registered frame, which hides any other of its name.
select table_name as name from duckdb_tables() where temporary
union all
select view_name from duckdb_views() where temporary and not internal
