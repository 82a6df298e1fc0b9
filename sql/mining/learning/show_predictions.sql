-- One row is a prediction, in id order.
select p.*
from {{ predictions }} p
join {{ served }} d on d.id = p.id{{ '' if part is none else ' and d.part = ' ~ part }}
order by d.id
{{ first_rows(n) }}
