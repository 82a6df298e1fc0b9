-- One row is a distinct word, checked against the stop list and then reduced to its stem.
select word, bow_is_stopword(word) as is_stop, bow_stem(word) as stem
from (select distinct word from {{ words }}) distinct_words
