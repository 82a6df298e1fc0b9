-- The one row names the command that made the stored model.
select min(bowsql_command) as command from {{ model_labels }} l
