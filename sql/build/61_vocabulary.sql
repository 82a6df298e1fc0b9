-- One row is a term, with its weight and whether the bounds on its frequency keep it.
select
    f.term, f.doc_freq, f.term_freq,
    {{ term_factor(settings.weighting, 'p.documents', 'f.doc_freq') }} as idf,
    {{ within('f.doc_freq', 'p.documents', min_df, max_df) }} as included,
    f.word, p.part_value, f.part as bowsql_part, f.term_number as bowsql_term
from {{ frequencies }} f
join {{ part_sizes }} p on p.part = f.part
