-- One row is an indexed document that `documents` still holds, in the partition that it was indexed in.
select i.doc, i.id, i.title, i.part, i.part_value, i.length, i.relative_length
from {{ bowsql_documents }} i
where exists (
    select 1 from {{ documents }} d
    where d.id = i.id{{ and_same_part('d.' ~ partition_or_null(), 'i.part_value') }}
)
