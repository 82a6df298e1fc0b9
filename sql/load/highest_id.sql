-- The one row is the highest stored id.
select max(id) as highest from {{ documents }}
