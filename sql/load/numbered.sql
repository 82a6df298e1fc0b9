-- One row is a document, numbered from 0 in id order, with the number of its partition.
select
    cast(row_number() over (order by id) - 1 as integer) as doc,
    id, title, digest, size,
    {{ 'cast(dense_rank() over (order by part_value) as integer)' if settings.partition_by else '0' }} as part,
    part_value
from {{ digests }} d
