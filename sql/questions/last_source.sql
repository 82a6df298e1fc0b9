-- The one row holds the highest id that was matched into a table, or null if it is empty.
select max(source_id) as source_id from {{ matches }} m
