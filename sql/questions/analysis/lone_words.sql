-- One row is a piece of text that is one word with a term, and whether punctuation parts it from the piece before or after.
{% set punctuation = '[-!"#%&\'()*,./:;<=>?@\\[\\]^_`{|}~«»‘’“”„…–—¿¡،؛؟।]' %}
with alone as (
    select piece, min(word) as word from {{ words }} w where word <> '.' group by piece having count(*) = 1
)

select
    a.piece, l.shown,
    cast(row_number() over (order by l.term, a.piece) as integer) as spelling,
    cast(dense_rank() over (order by l.term) as integer) as term,
    not {{ fits('a.piece', '^' ~ punctuation) }} as can_follow,
    not {{ fits('a.piece', punctuation ~ '$') }} as can_lead
from alone a
join {{ lexicon }} l on l.word = a.word
where l.term is not null
