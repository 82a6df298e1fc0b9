{# How DuckDB spells what differs between engines. Every dialect defines the same macros. #}
{% macro text_type() %}varchar{% endmacro %}
{% macro double_type() %}double{% endmacro %}
{% macro bytewise(value) %}{{ value }}{% endmacro %}
{% macro line_feed() %}chr(10){% endmacro %}
{% macro size_of(value) %}strlen({{ value }}){% endmacro %}
{% macro as_utf8(value) %}{{ value }}{% endmacro %}
{% macro plain(value) %}replace({{ value }} collate "C", chr(0), ' '){% endmacro %}
{% macro split_on_spaces(value) %}string_split({{ value }}, ' '){% endmacro %}
{% macro each(list, item) %}unnest({{ list }}) as {{ item }}{% endmacro %}
{% macro each_numbered(list, number, item) %}generate_subscripts({{ list }}, 1) as {{ number }}, unnest({{ list }}) as {{ item }}{% endmacro %}
{% macro without_empty(list) %}list_filter({{ list }}, lambda item: item <> ''){% endmacro %}
{% macro each_with_next(list, item, next) %}unnest({{ list }}) as {{ item }}, unnest({{ list }}[2:]) as {{ next }}{% endmacro %}
{% macro joined(list, first, last) %}coalesce(array_to_string({{ list }}[greatest({{ first }}, 1):{{ last }}], ' '), ''){% endmacro %}
{% macro fits(value, pattern) %}regexp_matches({{ value }}, {{ pattern | literal }}){% endmacro %}
{% macro replace_matches(value, pattern, by) %}regexp_replace({{ value }}, {{ pattern | literal }}, {{ by | literal }}, 'g'){% endmacro %}
{% macro first_by(value, order) %}arg_min({{ value }}, ({{ order }})){% endmacro %}
{% macro row_position() %}row_number() over (){% endmacro %}
{# One thread scans 122,880 rows however long they are, so documents are dealt to several scans. #}
{% macro dealt(documents) %}
(
    {% for scan in range(4) %}
    {{ "" if loop.first else "union all " }}select * from {{ documents }} where hash(id) % 4 = {{ scan }}
    {% endfor %}
)
{%- endmacro %}
{# The same for ranges of texts. The planner takes a text for one row where it will be split into hundreds; joining one
   row that looks like many sets that right. #}
{% macro spread(select, number, ranges) %}
select texts.* from (
{% for first, last in ranges %}
{{ select }}
    and {{ number }} between {{ first }} and {{ last }}
{{ '' if loop.last else 'union all' }}
{% endfor %}
) texts
cross join (from range(5000) where range * range = 0)
{% endmacro %}
