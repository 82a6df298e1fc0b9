-- One row would be a row of a result that has not been learned. Ids, labels and partitions have their documents' types.
select
    {% for column in columns %}
        {% set like = partition if column.source == 'part_value' else 'id' if column.name is endingwith 'id' else learned %}
    {{ like | name if column.type == 'given' else 'cast(null as ' ~ column.type ~ ')' }} as {{ column.name | name }}{{ '' if loop.last else ',' }}
    {% endfor %}
from documents
limit 0
