-- One row is an indexed document, with the size of its text.
select i.doc, i.id, i.part, {{ size_of("coalesce(d.body, '')") }} as size from {{ bowsql_documents }} i join {{ documents }} d on d.id = i.id
