-- One row is a document from a table or query in the corpus's own database.
{% macro clean(column) %}{{ plain(text(column | name)) }}{% endmacro %}
{% macro present(column) %}nullif({{ clean(column) }}, {{ "'nan'" if column in numeric else "''" }}){% endmacro %}
select
    {% if not columns.id %}
    {{ row_position() }} as bowsql_row,
    {% elif integer_ids %}
    cast({{ columns.id | name }} as bigint) as id,
    {% else %}
    nullif({{ clean(columns.id) }}, '') as id,
    {% endif %}
    {{ clean(columns.title) if columns.title else text('null') }} as title
    {% if columns.body %}
    , concat_ws({{ line_feed() }} || {{ line_feed() }}{% for column in columns.body %}, {{ present(column) }}{% endfor %}) as body
    {% endif %}
    {% for column in columns.keep %}
    , {{ column | name }} as {{ columns.kept_as[loop.index0] | name }}
    {% endfor %}
from {{ source }} source
