-- One row is a term of the vocabulary. Of those within the bounds, only the most frequent stay included.
select
    term, doc_freq, term_freq, idf,
    included and row_number() over (partition by bowsql_part, included order by term_freq desc, term) <= {{ settings.max_terms }} as included,
    word, part_value, bowsql_part, bowsql_term
from {{ vocabulary }} v
