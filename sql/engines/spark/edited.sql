-- One row is a row of a table's next version: one that stays, with any update, or an inserted one.
{% macro agrees(other, columns) %}true{% for column in columns %} and t.{{ column | name }} = {{ other }}.{{ column | name }}{% endfor %}{% endmacro %}
select
{% for column, type in types %}
    {% if updated and column in updated.columns and column not in key %}
    case when u.bowsql_found then cast(u.{{ column | name }} as {{ type }}) else t.{{ column | name }} end as {{ column | name }}
    {%- else %}
    t.{{ column | name }}
    {%- endif %}{{ '' if loop.last else ',' }}
{% endfor %}
from {{ table }} t
{% if deleted and deleted.columns %}
left anti join {{ deleted.relation }} d on {{ agrees('d', deleted.columns) }}
{% endif %}
{% if updated %}
left join (select r.*, true as bowsql_found from {{ updated.relation }} r) u on {{ agrees('u', key) }}
{% endif %}
{% if deleted and not deleted.columns %}
where false
{% endif %}
{% if inserted %}
union all
select {% for column, type in types %}cast({{ column | name if column in inserted.columns else 'null' }} as {{ type }}){{ '' if loop.last else ', ' }}{% endfor %}

from {{ inserted.relation }} r
{% endif %}
