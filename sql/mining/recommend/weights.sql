-- One row is a weight of one of the named documents.
select bowsql_doc, bowsql_term, freq_norm from {{ documents_terms }} where id in ({{ ids | map('literal') | join(', ') }})
