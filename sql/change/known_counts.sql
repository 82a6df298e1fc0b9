-- One row is a term of new text, under the corpus's numbers.
select c.doc, f.term_number, f.form, c.freq{{ and_field_freqs('c') }} from {{ counts }} c join {{ known_forms }} f on f.own_form = c.form
