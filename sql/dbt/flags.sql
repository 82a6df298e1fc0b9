-- The one row has dbt's flags as the model's pre-hook set them, or nulls if there is no such hook.
select cast(getvariable('bowsql_empty') as boolean) as is_empty, cast(getvariable('bowsql_full_refresh') as boolean) as is_full_refresh
