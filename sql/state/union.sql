-- The rows of several tables, in some of their columns.
{% for rows in tables %}
{{ '' if loop.first else 'union ' if distinct else 'union all ' }}select {{ columns }} from {{ rows }} r
{% endfor %}
