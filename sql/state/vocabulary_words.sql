-- One row is a way of writing a term of the vocabulary.
select f.word, f.term, p.part_value, f.part as bowsql_part, v.bowsql_term, f.form as bowsql_form, f.shown as bowsql_shown
from {{ forms }} f
join {{ vocabulary }} v on v.bowsql_term = f.term_number
join {{ bowsql_parts }} p on p.part = f.part
