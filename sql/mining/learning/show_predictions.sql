-- One row is a prediction, in id order.
select p.*
from {{ predictions }} p
join {{ bowsql_documents }} d on d.id = p.id
{% if part is not none %}
where d.part = {{ part }}
{% endif %}
order by d.doc
{{ first_rows(n) }}
