-- One row is a document with one of these numbers.
select * from {{ bowsql_documents }} b where doc in ({{ docs | join(', ') }})
