-- One row is a document that is still as it was indexed.
select b.* from {{ bowsql_documents }} b join {{ documents }} d on d.id = b.id where not {{ differs_from_indexed('d', 'b') }}
