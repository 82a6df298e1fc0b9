-- One row is a new text's prediction, in id order.
select id, prediction, score, title, has_evidence{{ ', part_value as ' ~ partition | name if partition else '' }}
from {{ predictions }} p
order by id
{{ first_rows(n) }}
