-- One row is a run of documents that hold about half a megabyte of text.
select min(doc) as first_doc, max(doc) as last_doc, {{ total('size') }} as size
from (select doc, size, floor(sum(size) over (order by doc) / 500000) as chunk from {{ numbered }} n) sizes
group by chunk
order by chunk
