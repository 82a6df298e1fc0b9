-- One row is a word at its place in a text. Only n-grams and phrase synonyms need the order.
with placed as (
    select doc, part, {{ each_numbered('pieces', 'place', 'piece') }}
    from (select doc, part, {{ pieces_of('body') }} as pieces from {{ texts }} t) split
)

select p.doc, p.part, p.place * 2147483648 + w.place as place, left(p.piece, 40) as piece, u.word, u.stem, u.term, u.unit
from placed p
join {{ words }} w on w.piece = {{ key_of('p.piece') }}
join {{ units }} u on u.word = w.word
