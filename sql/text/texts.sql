-- One row is a text that has to be read.
select n.doc, n.part, {{ readable('d.body') }} as body
from {{ documents }} d
join {{ numbered }} n on n.id = d.id
