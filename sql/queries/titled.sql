-- One row is a document with the title that was given in place of an id.
select id from {{ bowsql_documents }} where lower(title) = lower({{ title | literal }}) order by id limit 1
