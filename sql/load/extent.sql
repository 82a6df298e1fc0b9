-- The one row is the number of incoming documents, and the length of the longest.
select count(*) as documents, coalesce(max(length(body)), 0) as longest from {{ incoming }}
