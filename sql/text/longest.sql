-- The one row is the size of the longest texts together: as many as an engine may read at once.
select {{ total('size') }} as size from (select size from {{ numbered }} n order by size desc limit 2048) longest
