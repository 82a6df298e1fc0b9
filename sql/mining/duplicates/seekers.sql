-- One row is a document that has one of these ids, or whose representative has.
select b.doc, b.part
from {{ bowsql_documents }} b
join (
    select id from {{ ids }} i
    union
    select g.id from {{ duplicates }} g join {{ ids }} i on i.id = g.group_id
) s on s.id = b.id
