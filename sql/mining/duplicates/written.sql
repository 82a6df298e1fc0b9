-- One row is a document that has no weighted terms, and yet is not blank.
select b.doc, b.part, b.digest, b.norm
from {{ bowsql_documents }} b
join {{ documents }} d on d.id = b.id
where coalesce(b.norm, 0) = 0 and not {{ fits(readable('d.body'), '^[\\s\\xa0]*$') }}
