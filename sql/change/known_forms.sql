-- One row is a form found in new text, under the corpus's numbers for it and its term, or under the next free ones.
with looked_up as (
    select f.form, min(v.bowsql_term) as known_term, min(w.bowsql_form) as known_form
    from {{ forms }} f
    left join {{ vocabulary }} v on v.term = f.term{{ and_same_part('v.bowsql_part', 'f.part') }}
    left join {{ vocabulary_words }} w on w.bowsql_term = v.bowsql_term and w.word = f.word
    group by f.form
)

select
    f.part, f.word, f.shown, f.term,
    cast(coalesce(l.known_form, {{ next_form }} + row_number() over (partition by l.known_form is null order by f.form) - 1) as integer) as form,
    cast(coalesce(l.known_term, {{ next_term }} + dense_rank() over (partition by l.known_term is null order by f.term_number) - 1) as integer) as term_number,
    f.form as own_form,
    l.known_form is null as is_new
from {{ forms }} f
join looked_up l on l.form = f.form
