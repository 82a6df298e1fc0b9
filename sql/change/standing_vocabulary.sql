-- One row is a term of new text under the standing weights, with frequencies that include that text.
-- A term that the last weighing did not see counts as if one document had held it.
select
    f.term,
    coalesce(v.doc_freq, 0) + f.doc_freq as doc_freq,
    coalesce(v.term_freq, 0) + f.term_freq as term_freq,
    coalesce(v.idf, {{ term_factor(settings.weighting, 'p.weighed_documents', '1') }}) as idf,
    coalesce(v.included, {{ 'p.includes_new_terms' if prunes_new_terms else 'true' }}) as included,
    coalesce(v.word, f.word) as word,
    p.part_value, f.part as bowsql_part, f.term_number as bowsql_term,
    v.bowsql_term is null as is_new
from {{ frequencies }} f
join {{ bowsql_parts }} p on p.part = f.part
left join {{ vocabulary }} v on v.bowsql_term = f.term_number
