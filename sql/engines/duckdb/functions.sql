-- One row is a macro that may be bowsql's, with the statement that drops it.
select distinct
    lower(function_name) as name,
    comment,
    concat('drop macro ', case when function_type = 'table_macro' then 'table ' end, {{ qualified_schema | literal }}, '.', function_name) as removal
from duckdb_functions()
where not internal and function_name ilike 'bow%'
    and lower(concat('"', replace(database_name, '"', '""'), '"."', replace(schema_name, '"', '""'), '"')) = lower({{ qualified_schema | literal }})
