-- One row is a document that has a weight, in id order.
select doc, part from {{ bowsql_documents }} d where norm > 0 order by id
