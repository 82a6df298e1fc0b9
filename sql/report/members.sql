-- One row is a document of the partition. One that SQL has edited or deleted since it was indexed has no row:
-- what was learned of it may no longer be shown, or may belong to another partition by now.
select i.doc, i.id, i.title, i.part, i.length, i.norm
from {{ bowsql_documents }} i
join {{ documents }} d on d.id = i.id
where i.part = {{ part }} and not {{ differs_from_indexed('d', 'i') }}
