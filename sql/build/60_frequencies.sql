-- One row is a term: how many documents hold it, how often, and the word that most of them write it as.
with by_form as (
    select term_number, form, count(*) as doc_freq, sum(freq) as term_freq
    from {{ counts }} c
    group by term_number, form
),

by_word as (
    select f.part, f.term_number, f.term, f.shown, sum(c.doc_freq) as doc_freq, sum(c.term_freq) as term_freq
    from by_form c
    join {{ forms }} f on f.term_number = c.term_number and f.form = c.form
    group by f.part, f.term_number, f.term, f.shown
)

select
    part, term_number, term,
    {{ first_by('shown', '-doc_freq, shown') }} as word,
    {{ total('doc_freq') }} as doc_freq,
    {{ total('term_freq') }} as term_freq
from by_word
group by part, term_number, term
