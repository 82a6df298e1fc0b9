-- One row is a term of a document, as it was counted when the document was read.
select bowsql_doc as doc, bowsql_term as term_number, bowsql_form as form, freq{{ and_field_freqs('t') }} from {{ documents_terms }} t
