-- One row is a term of a text, with its weight in BM25. A term that the text repeats counts each time.
select
    a.doc as bowsql_doc, a.bowsql_term,
    a.share * a.freq * {{ term_factor('bm25', 'p.documents', 'least(a.doc_freq, p.documents)') }} as freq_norm
from {{ asked }} a
join {{ bowsql_parts }} p on p.part = a.part
where a.included
