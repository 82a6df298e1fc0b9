-- The one row names the command that made a model of format 1, and for `predict` its column.
select bowsql_command as command, {{ text('label') }} as label from {{ model_labels }} l limit 1
