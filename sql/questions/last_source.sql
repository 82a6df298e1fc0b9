-- The one row is the highest source id among the stored matches.
select coalesce(max(source_id), 0) as source_id from {{ matches }} m
