-- One row is a document of the partition, in id order.
select doc from {{ bowsql_documents }} d where part = {{ part }} order by doc
