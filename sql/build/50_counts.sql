-- One row is a term of a text, with its count and one of the forms that it takes there.
with occurrences as (
    {% if in_order %}
    select n.doc, f.term_number, f.form
    from {{ ngrams }} n
    join {{ forms }} f using ({{ units() }})
    {% else %}
    select p.doc, t.term_number, t.form
    from (select doc, {{ each(pieces_of('body'), 'piece') }} from {{ texts }} t) p
    join {{ piece_terms }} t on t.piece = {{ key_of('p.piece') }}
    {% endif %}
)

-- One number for both document and term groups faster than two.
select min(doc) as doc, min(form) as form, cast(count(*) as integer) as freq
from occurrences
group by {{ doc_and_term('doc', 'term_number') }}
order by 1
