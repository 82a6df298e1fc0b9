-- One row is a term of a document, with its count and the shortest form that it takes there.
with piece_terms as (
    select w.piece, f.part, f.term_number, f.form
    from {{ words }} w
    join {{ forms }} f on f.word = w.word
),

occurrences as (
    select p.doc, t.term_number, t.form
    from (select doc, part, {{ each(pieces_of('body'), 'piece') }} from {{ texts }} t) p
    join piece_terms t on t.piece = {{ key_of('p.piece') }}{{ and_same_part('t.part', 'p.part') }}
)

select doc, term_number, min(form) as form, cast(count(*) as integer) as freq
from occurrences
group by doc, term_number
order by doc
