-- One row is a file that a document was read from.
select folder || '/' || id as path from {{ bowsql_origins }} o
