-- One row is a term that some text asks for, in a served document, with what BM25 makes of its count there.
select t.bowsql_doc, t.bowsql_term, {{ row_factor('bm25', 't', 'd.relative_length') }} as freq_norm
from {{ postings }} t
join {{ served }} d on d.doc = t.bowsql_doc
where t.bowsql_term in (select bowsql_term from {{ bm25_weights }} w)
