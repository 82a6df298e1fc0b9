-- The one row counts the documents that have a title but no terms.
select count(*) as documents from {{ bowsql_documents }} where length = 0 and title <> ''
