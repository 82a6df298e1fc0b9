-- One row is a word of a piece: `Fox-trot,` has the words `fox` and `trot`.
with parsed as (
    select {{ key_of('piece') }} as piece, {{ split_on_spaces('bow_words(piece)') }} as words from {{ pieces }} p
)

select piece, cast(place as integer) as place, word
from (select piece, {{ each_numbered('words', 'place', 'word') }} from parsed) listed
where word <> ''
