-- One row is a form that the corpus had not seen.
select part, word, shown, term, form, term_number from {{ known_forms }} f where is_new
