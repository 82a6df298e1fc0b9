-- One row is a stretch of documents with about half a megabyte of text that has to be read.
select min(doc) as first_doc, max(doc) as last_doc, {{ total('size') }} as size
from (
    select doc, size, floor(sum(size) over (order by doc) / 500000) as stretch
    from {{ roster }} r
    {% if reuse %}
    where not exists (select 1 from {{ unchanged }} u where u.doc = r.doc)
    {% endif %}
) sizes
group by stretch
order by stretch
