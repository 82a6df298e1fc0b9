-- The one row counts the texts that found a match.
select count(*) as matched from {{ matches }} where rank = 1
