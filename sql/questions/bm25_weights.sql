-- One row is a term of a text, with its weight in BM25. A term that the text repeats counts each time.
select
    a.doc as bowsql_doc, v.bowsql_term,
    case when a.doc_freq is null then 1e0 else 0.5e0 end * a.freq
        * {{ term_factor('bm25', 'p.documents', 'least(coalesce(a.doc_freq, v.doc_freq), p.documents)') }} as freq_norm
from {{ asked }} a
join {{ vocabulary }} v on v.term = a.term{{ and_same_part('v.bowsql_part', 'a.part') }}
join {{ bowsql_parts }} p on p.part = a.part
where v.included
