-- One row is a document that has a weight, with its partition.
select doc, part from {{ bowsql_documents }} where norm > 0 order by part, doc
