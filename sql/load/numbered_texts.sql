-- One row is a text from outside the corpus, numbered from 0 in id order. A partition that the corpus lacks is -1.
select
    cast(row_number() over (order by q.id) - 1 as integer) as doc,
    q.id, q.title, {{ text('null') }} as digest, {{ size_of('q.body') }} as size,
    coalesce(p.part, -1) as part, p.part_value
from {{ documents }} q
{% if part is none %}
left join {{ bowsql_parts }} p on {{ text('p.part_value') }} = {{ text('q.' ~ settings.partition_by | name) }}
{% else %}
left join {{ bowsql_parts }} p on p.part = {{ part }}
{% endif %}
