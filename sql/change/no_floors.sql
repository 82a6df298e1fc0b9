-- No rows, in the types of bowsql_floors.
select id, doc, norm as floor from {{ bowsql_documents }} d where false
