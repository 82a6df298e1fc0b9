{# How Spark spells what differs between engines. Every dialect defines the same macros. #}
{% macro text_type() %}string{% endmacro %}
{% macro double_type() %}double{% endmacro %}
{% macro bytewise(value) %}{{ value }}{% endmacro %}
{% macro line_feed() %}char(10){% endmacro %}
{% macro size_of(value) %}octet_length({{ value }}){% endmacro %}
{% macro as_utf8(value) %}{{ value }}{% endmacro %}
{% macro plain(value) %}replace({{ value }}, char(0), ' '){% endmacro %}
{% macro split_on_spaces(value) %}split({{ value }}, ' '){% endmacro %}
{% macro each(list, item) %}explode({{ list }}) as {{ item }}{% endmacro %}
{% macro each_numbered(list, number, item) %}posexplode({{ list }}) as ({{ number }}, {{ item }}){% endmacro %}
{% macro without_empty(list) %}array_remove({{ list }}, ''){% endmacro %}
{% macro each_with_next(list, item, next) %}inline(arrays_zip({{ list }}, slice({{ list }}, 2, size({{ list }})))) as ({{ item }}, {{ next }}){% endmacro %}
{% macro joined(list, first, last) %}array_join(slice({{ list }}, greatest({{ first }}, 0) + 1, greatest({{ last }} - greatest({{ first }}, 0) + 1, 0)), ' '){% endmacro %}
{% macro fits(value, pattern) %}({{ value }} rlike {{ pattern | literal }}){% endmacro %}
{% macro replace_matches(value, pattern, by) %}regexp_replace({{ value }}, {{ pattern | literal }}, {{ by | literal }}){% endmacro %}
{% macro first_by(value, order) %}min_by({{ value }}, struct({{ order }})){% endmacro %}
{% macro row_position() %}monotonically_increasing_id(){% endmacro %}
{% macro dealt(documents) %}{{ documents }}{% endmacro %}
{% macro spread(select, number, ranges) %}{{ select }}{% endmacro %}
