-- One row is a document, numbered from 0 in id order, with its partition's number and its body's digest and size.
{% set part_value = settings.partition_by | name if settings.partition_by else text('null') %}
select
    cast(row_number() over (order by id) - 1 as integer) as doc,
    id,
    title,
    digest,
    size,
    {{ 'cast(dense_rank() over (order by part_value) as integer)' if settings.partition_by else '0' }} as part,
    part_value
from (
    select id, title, md5(body) as digest, {{ size_of("body") }} as size, {{ part_value }} as part_value
    from {{ dealt(documents) }} d
) digests
