-- One row is one of the first documents, by id, that hold every term of the word.
select s.doc, s.id, s.title, s.part
from {{ scope }} s
join {{ holders }} h on h.doc = s.doc
order by s.id
{{ first_rows(n) }}
