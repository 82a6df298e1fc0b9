-- One row is a sampled document with its value, and the number of documents in the partition that have that value.
select v.doc, v.value, v.size
from (select doc, value, count(*) over (partition by value) as size from {{ values }} v where value is not null) v
join {{ sample }} s on s.doc = v.doc
