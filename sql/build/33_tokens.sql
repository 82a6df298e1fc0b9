-- One row is a word at its place in a text. Only n-grams and phrase synonyms need the order.
with placed as (
    select doc, {{ each_numbered('pieces', 'place', 'piece') }}
    from (select doc, {{ pieces_of('body') }} as pieces from {{ texts }} t) split
)

select p.doc, p.place * 2147483648 + w.place as place, left(p.piece, 40) as piece, l.word, l.stem, l.term{{ ', l.unit' if in_order else '' }}
from placed p
join {{ words }} w on w.piece = {{ key_of('p.piece') }}
join {{ lexicon }} l on l.word = w.word
