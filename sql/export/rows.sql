-- One row is a row to export. A value of a type that other databases may lack is given as text.
select
    {% for column in columns %}
    {% set value = 'r.' ~ column | name %}
    {{ 'cast(' ~ value ~ ' as ' ~ text_type() ~ ')' if column in as_text else value }} as column_{{ loop.index0 }}{{ '' if loop.last else ',' }}
    {% endfor %}
from {{ rows }} r
