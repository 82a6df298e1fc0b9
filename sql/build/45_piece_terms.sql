-- One row is a term in a piece, so that counting takes one join from the text.
select w.piece, f.term_number, f.form
from {{ words }} w
join {{ forms }} f on f.spelling = w.word
