-- One row is a text to compare with the corpus, numbered from 0 in id order. A partition that the corpus lacks is -1.
select
    cast(row_number() over (order by q.id) - 1 as integer) as doc,
    q.id,
    q.title,
    {{ size_of('q.body') }} as size,
    {% if part is none %}
    coalesce(p.part, -1) as part
from {{ queries }} q
left join {{ bowsql_parts }} p on {{ text('p.part_value') }} = {{ text('q.' ~ settings.partition_by | name) }}
    {% else %}
    {{ part }} as part
from {{ queries }} q
    {% endif %}
