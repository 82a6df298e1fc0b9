-- One row is a document with its group: the group's value, a number for it, and the sizes of the group and of the whole.
select
    doc,
    value,
    cast(dense_rank() over (order by value nulls last) as integer) as number,
    count(*) over (partition by value) as size,
    count(*) over () as population
from {{ valued }} v
