{# How PostgreSQL spells what differs between engines. Every dialect defines the same macros. #}
{% macro text_type() %}text{% endmacro %}
{% macro double_type() %}double precision{% endmacro %}
{% macro bytewise(value) %}({{ value }} collate "C"){% endmacro %}
{% macro line_feed() %}chr(10){% endmacro %}
{% macro size_of(value) %}octet_length({{ value }}){% endmacro %}
{% macro plain(value) %}{{ value }}{% endmacro %}
{% macro split_on_spaces(value) %}string_to_array({{ bytewise(value) }}, ' '){% endmacro %}
{% macro each(list, item) %}unnest({{ list }}) as {{ item }}{% endmacro %}
{% macro each_numbered(list, number, item) %}generate_series(1, cardinality({{ list }})) as {{ number }}, unnest({{ list }}) as {{ item }}{% endmacro %}
{% macro fits(value, pattern) %}({{ value }} ~ {{ pattern | literal }}){% endmacro %}
{% macro replace_matches(value, pattern, by) %}regexp_replace({{ value }}, {{ pattern | literal }}, {{ by | literal }}, 'g'){% endmacro %}
{% macro first_by(value, order) %}(array_agg({{ value }} order by {{ order }}))[1]{% endmacro %}
{% macro row_position() %}row_number() over (){% endmacro %}
{% macro dealt(documents) %}{{ documents }}{% endmacro %}
{% macro spread(select, number, ranges) %}{{ select }}{% endmacro %}
