-- One row is an occurrence of two words with only white space between them, by their terms and spellings.
with side_by_side as (
    select doc, {{ each_with_next('pieces', 'piece', 'next_piece') }}
    from (select doc, {{ without_empty(pieces_of('body')) }} as pieces from {{ texts }} t) split
)

select s.doc, a.term as aterm, b.term as bterm, a.spelling as aspelling, b.spelling as bspelling
from side_by_side s
join {{ lone_words }} a on a.piece = s.piece and a.can_lead
join {{ lone_words }} b on b.piece = s.next_piece and b.can_follow
