-- One row is a term of a document. In this order, the rows of one term lie together, and a search skips the rest.
select bowsql_term, bowsql_doc, freq{{ and_field_freqs('t') }} from {{ documents_terms }} t order by bowsql_term
