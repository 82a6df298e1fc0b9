-- The rows, in the columns and types that the stored format declares.
select
    {% for column in columns %}
        {% set type = {'text': text_type(), 'double': double_type()}.get(column.type, column.type) %}
        {% set value = 'r.' ~ column.source | name if rows else 'null' %}
    {{ value if type == 'given' else 'cast(' ~ value ~ ' as ' ~ type ~ ')' }} as {{ column.name | name }}{{ '' if loop.last else ',' }}
    {% endfor %}
{{ 'from ' ~ rows ~ ' r' if rows else 'limit 0' }}
