-- One row is a form that the corpus has seen.
select bowsql_part as part, word, bowsql_shown as shown, term, bowsql_form as form, bowsql_term as term_number from {{ vocabulary_words }} w
