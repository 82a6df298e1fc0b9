-- One row is a document with its BM25 score for one text. A term that the text repeats counts each time.
select
    t.bowsql_doc as bdoc,
    {{ rounded('sum(q.freq * ' ~ term_factor('bm25', 'p.documents', 'q.doc_freq') ~ ' * ' ~ count_factor('bm25', 't.freq', 'd.relative_length') ~ ')') }} as similarity
from {{ query_weights }} q
join {{ bowsql_parts }} p on p.part = q.part
join {{ documents_terms }} t on t.bowsql_term = q.bowsql_term
join {{ bowsql_documents }} d on d.doc = t.bowsql_doc
group by t.bowsql_doc
