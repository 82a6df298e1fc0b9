-- One row is a document with its BM25 score for one text. A term that the text repeats counts each time.
with query_terms as (
    select w.bowsql_term, w.freq * {{ term_factor('bm25', 'p.documents', 'v.doc_freq') }} as weight
    from {{ vectors }} w
    join {{ vocabulary }} v on v.bowsql_term = w.bowsql_term
    join {{ bowsql_parts }} p on p.part = v.bowsql_part
    where w.freq_incl
)

select
    t.bowsql_doc as bdoc,
    {{ rounded('sum(q.weight * ' ~ count_factor('bm25', 't.freq', 'd.relative_length') ~ ')') }} as similarity
from query_terms q
join {{ documents_terms }} t on t.bowsql_term = q.bowsql_term
join {{ bowsql_documents }} d on d.doc = t.bowsql_doc
group by t.bowsql_doc
