-- The one row is the highest number of a candidate's second document.
select coalesce(max(bdoc), 0) as doc from {{ candidates }} c
