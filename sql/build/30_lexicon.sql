-- One row is a distinct word, with the term that it counts as: its stem, or none for a stop word.
with checked as (
    select word, bow_is_stopword(word) as is_stop, bow_stem(word) as stem
    from (select distinct word from {{ words }} w) distinct_words
)

select 0 as part, word, word as shown, stem, case when not is_stop then stem end as term
from checked
