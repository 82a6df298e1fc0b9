-- One row is a document that the page names.
select d.doc, {{ text('d.id') }} as id, substr(d.title, 1, {{ length }}) as title
from {{ named }} n
join {{ bowsql_documents }} d on d.doc = n.doc
