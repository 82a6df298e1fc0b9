-- Deletes the rows that equal one of the given rows in all its columns.
delete from {{ table }} t
{% if rows.columns %}
using {{ rows.relation }} r
where {% for column in rows.columns %}t.{{ column | name }} = r.{{ column | name }}{{ '' if loop.last else ' and ' }}{% endfor %}
{% endif %}
