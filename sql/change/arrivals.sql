-- One row is a document whose text has to be read. An edited one keeps its number.
select
    cast(coalesce(d.old_doc, {{ next_doc }} + row_number() over (partition by d.old_doc is null order by d.id) - 1) as integer) as doc,
    d.id, d.title, d.digest, d.size, p.part, p.part_value
from {{ differences }} d
join {{ parts }} p on true{{ and_same_part('p.part_value', 'd.part_value') }}
where d.arrives
