-- The one row is the number of rows in a table.
select count(*) as total from {{ rows }} r
