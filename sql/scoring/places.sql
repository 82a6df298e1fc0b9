-- One row is a document, with its place in id order.
select doc, cast(row_number() over (order by id) - 1 as integer) as place from {{ bowsql_documents }} d
