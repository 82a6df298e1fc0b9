-- One row is an incoming document, with its id and kept columns in the types that they will be stored in.
select
    {% if row_numbers %}
    n.number + {{ first_id - 1 }} as id
    {% else %}
    {{ 'cast(i.id as bigint)' if integer_ids else bytewise(text('i.id')) }} as id
    {% endif %}
    {% for column in texts %}
    , i.{{ column }}
    {% endfor %}
    {% for column, type in keep %}
        {% set value = 'i.' ~ column | name %}
        {% set type = {'text': text_type(), 'double': double_type()}.get(type, type) %}
    , {{ 'cast(' ~ value ~ ' as ' ~ type ~ ')' if type else value }} as {{ column | name }}
    {% endfor %}
from {{ incoming }} i
{% if row_numbers %}
join {{ row_numbers }} n on n.bowsql_row = i.bowsql_row
{% endif %}
