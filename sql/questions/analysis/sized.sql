-- One row is a document with the size of its body, by which the reading is shared out.
select s.doc, s.id, s.part, {{ size_of('d.body') }} as size
from {{ scope }} s
join {{ documents }} d on d.id = s.id
