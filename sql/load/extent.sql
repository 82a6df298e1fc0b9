-- The one row is the number of incoming documents, and the bytes of the longest.
select count(*) as documents, coalesce(max({{ size_of('body') if has_body else 0 }}), 0) as longest from {{ incoming }}
