-- One row is a weight, as the kernel and the solvers take it.
select bowsql_doc as doc, bowsql_term as term, freq_norm as weight from {{ left }} v where freq_norm <> 0
