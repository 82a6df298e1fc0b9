-- One row is an occurrence with the pieces that it lies in, and the text on either side of them.
{% set reach = width // 2 + 1 %}
select
    h.doc, h.place, h.first_word, h.last_word, h.nth,
    {{ joined('s.pieces', '(h.first_piece - %d)' | format(reach), '(h.first_piece - 1)') }} as earlier,
    {{ joined('s.pieces', 'h.first_piece', 'h.last_piece') }} as passage,
    {{ joined('s.pieces', '(h.last_piece + 1)', '(h.last_piece + %d)' | format(reach)) }} as later
from {{ hits }} h
join (select doc, {{ pieces_of('body') }} as pieces from {{ texts }} t) s on s.doc = h.doc
