-- One row is a word of the lexicon in a partition that uses it.
select used.part, l.word, l.shown, l.stem, l.term
from (
    select distinct p.part, w.word from {{ part_pieces }} p join {{ words }} w on w.piece = {{ key_of('p.piece') }}
) used
join {{ lexicon }} l on l.word = used.word
