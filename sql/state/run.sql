-- The one row is the command that is being published, with the next number in the history.
select r.*, (select coalesce(max(run), 0) + 1 from {{ bowsql_runs }} h) as run from {{ one_row }} r
