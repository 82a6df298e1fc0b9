-- One row is a table or view in the corpus's schema.
select table_name as name, comment from duckdb_tables()
where database_name = {{ catalog | literal }} and lower(schema_name) = lower({{ schema | literal }})
union all
select view_name, comment from duckdb_views()
where database_name = {{ catalog | literal }} and lower(schema_name) = lower({{ schema | literal }})
