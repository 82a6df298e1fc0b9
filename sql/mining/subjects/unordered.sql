-- The one row, if there is any, is a text that does not start as a date does in 2024-03-01, and so may sort wrongly.
select {{ column | name }} as value from {{ documents }} d where not {{ fits(column | name, '^[0-9]{4}(-[0-9]{2}|$)') }} order by id limit 1
