-- One row is an incoming document, with its id and kept columns in the types that they will be stored in.
select
    {% if first_id is not none %}
    n.number + {{ first_id - 1 }} as id,
    {% else %}
    {{ 'cast(i.id as bigint)' if integer_ids else bytewise(text('i.id')) }} as id,
    {% endif %}
    i.title,
    i.body
    {% for column, type in keep %}
        {% set value = 'i.' ~ column | name %}
        {% set type = {'text': text_type(), 'double': double_type()}.get(type, type) %}
    , {{ 'cast(' ~ value ~ ' as ' ~ type ~ ')' if type else value }} as {{ column | name }}
    {% endfor %}
from {{ incoming }} i
{% if first_id is not none %}
join {{ numbered }} n on n.bowsql_row = i.bowsql_row
{% endif %}
