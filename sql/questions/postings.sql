-- One row is a term of a document. In this order, the rows of one term lie together, and a search skips the rest.
select bowsql_term, bowsql_doc, freq from {{ documents_terms }} t order by bowsql_term
