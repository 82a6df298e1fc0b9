-- One row is a key whose row must be deleted, updated or inserted for a table to equal its next version.
-- Rows are compared by their stored bytes, which works for every type.
{% macro whole(side) %}cast(row({% for column in columns %}{{ side }}.{{ column | name }}{{ '' if loop.last else ', ' }}{% endfor %}) as record){% endmacro %}
select
    {% for column in columns %}
    {{ '' if column in key else 'n.' }}{{ column | name }},
    {% endfor %}
    case when n.ctid is null then 'delete' when o.ctid is null then 'insert' else 'update' end as bowsql_action
from {{ table }} o
full join {{ next }} n using ({{ key | map('name') | join(', ') }})
where n.ctid is null or o.ctid is null or {{ whole('o') }} *<> {{ whole('n') }}
