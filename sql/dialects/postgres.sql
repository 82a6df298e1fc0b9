{# How PostgreSQL spells what differs between engines. Every dialect defines the same macros. #}
{% macro text_type() %}text{% endmacro %}
{% macro double_type() %}double precision{% endmacro %}
{% macro bytewise(value) %}({{ value }} collate "C"){% endmacro %}
{% macro line_feed() %}chr(10){% endmacro %}
{% macro size_of(value) %}octet_length({{ value }}){% endmacro %}
{% macro as_utf8(value) %}convert_to({{ value }}, 'UTF8'){% endmacro %}
{% macro plain(value) %}{{ value }}{% endmacro %}
{% macro split_on_spaces(value) %}string_to_array({{ bytewise(value) }}, ' '){% endmacro %}
{% macro each(list, item) %}unnest({{ list }}) as {{ item }}{% endmacro %}
{% macro each_numbered(list, number, item) %}generate_series(1, cardinality({{ list }})) as {{ number }}, unnest({{ list }}) as {{ item }}{% endmacro %}
{% macro without_empty(list) %}array_remove({{ list }}, ''){% endmacro %}
{% macro each_with_next(list, item, next) %}unnest({{ list }}) as {{ item }}, unnest({{ list }}[2:]) as {{ next }}{% endmacro %}
{% macro joined(list, first, last) %}array_to_string({{ list }}[greatest({{ first }}, 1):{{ last }}], ' '){% endmacro %}
{% macro fits(value, pattern) %}({{ value }} ~ {{ pattern | literal }}){% endmacro %}
{% macro replace_matches(value, pattern, by) %}regexp_replace({{ value }}, {{ pattern | literal }}, {{ by | literal }}, 'g'){% endmacro %}
{% macro first_by(value, order) %}(array_agg({{ value }} order by {{ order }}))[1]{% endmacro %}
{% macro row_position() %}row_number() over (){% endmacro %}
{% macro dealt(documents) %}{{ documents }}{% endmacro %}
{% macro spread(select, number, ranges) %}{{ select }}{% endmacro %}
