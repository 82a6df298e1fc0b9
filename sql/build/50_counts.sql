-- One row is a term of a text, with its count and one of the forms that it takes there.
{% if in_order %}
with occurrences as (
    select n.doc, n.part, f.term_number, f.form
    from {{ ngrams }} n
    join {{ forms }} f on f.spelling = n.spelling
)
{% else %}
with piece_terms as (
    select w.piece, f.term_number, f.form
    from {{ words }} w
    join {{ forms }} f on f.spelling = w.word
),

occurrences as (
    select p.doc, p.part, t.term_number, t.form
    from (select doc, part, {{ each(pieces_of('body'), 'piece') }} from {{ texts }} t) p
    join piece_terms t on t.piece = p.piece
)
{% endif %}

select doc, part, min(form) as form, cast(count(*) as integer) as freq
from occurrences
group by doc, part, term_number
{% if reuse %}
union all
select u.doc, u.part, t.bowsql_form, t.freq
from {{ documents_terms }} t
join {{ unchanged }} u on u.old_doc = t.bowsql_doc
{% endif %}
