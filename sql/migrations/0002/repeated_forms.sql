-- One row is a term of a document whose form had a number that goes, with the number that stays.
select t.id, t.bowsql_term, f.form as bowsql_form
from {{ bowsql_forms }} old
join {{ forms }} f on f.term_number = old.bowsql_term and f.word = old.word
join {{ documents_terms }} t on t.bowsql_term = old.bowsql_term and t.bowsql_form = old.form
where old.form <> f.form
