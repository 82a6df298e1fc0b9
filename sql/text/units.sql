-- One row is a word of the lexicon, with the number that stands for it in runs of words. A stop word has none.
select word, shown, stem, term, case when term is not null then cast(row_number() over (order by word) as integer) end as unit
from {{ lexicon }} l
