-- One row is a document with its BM25 score for one text.
select d.doc as bdoc, d.id, d.part_value, {{ rounded('sum(w.freq_norm * ' ~ row_factor('bm25', 't', 'd.relative_length') ~ ')') }} as similarity
from {{ bm25_weights }} w
join {{ postings }} t on t.bowsql_term = w.bowsql_term
join {{ among }} d on d.doc = t.bowsql_doc
group by d.doc, d.id, d.part_value
