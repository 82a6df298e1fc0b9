-- One row is a row of a mining table that is about a document of the partition.
select r.* from {{ rows }} r join {{ bowsql_documents }} d on d.id = r.id where d.part = {{ part }}
