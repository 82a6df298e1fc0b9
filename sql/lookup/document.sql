-- One row is a document that was asked for by id.
select doc, id, title, part, length from {{ bowsql_documents }} where id in ({{ ids | map('literal') | join(', ') }})
