-- One row is a weight of one document.
select bowsql_doc, bowsql_term, freq_norm from {{ documents_terms }} where id = {{ id | literal }}
