-- One row is a term of a document, as it was counted when the document was read.
select bowsql_doc as doc, bowsql_term as term_number, bowsql_form as form, freq from {{ documents_terms }} t
