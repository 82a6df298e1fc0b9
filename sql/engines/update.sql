-- Sets the other columns of the rows whose key is that of a given row.
update {{ table }} t
set {% for column in rows.columns if column not in key %}{{ column | name }} = r.{{ column | name }}{{ '' if loop.last else ', ' }}{% endfor %}

from {{ rows.relation }} r
where true{% for column in key %} and t.{{ column | name }} = r.{{ column | name }}{% endfor %}
