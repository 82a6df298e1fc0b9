-- Stores one function. PL/pgSQL keeps its plan between calls, and ties it to no column's type.
{% set gives_rows = columns | length > 1 %}
{% set signature %}{{ name }}({% for parameter, type in parameters %}{{ parameter }} {{ type }}{{ '' if loop.last else ', ' }}{% endfor %}){% endset %}
{% set body %}
#variable_conflict use_column
begin
{% if refusal %}
raise exception using message = {{ refusal | literal }};
{% else %}
return {{ 'query' if gives_rows else '' }} (
{{ select }}
);
{% endif %}
end
{% endset %}
create or replace function {{ signature }}
{% if gives_rows %}
returns table ({% for column, type in columns %}{{ column }} {{ type }}{{ '' if loop.last else ', ' }}{% endfor %}) rows 10
{% else %}
returns {{ columns[0][1] }}
{% endif %}
language plpgsql stable security invoker
set jit = off set enable_mergejoin = off set work_mem = '64MB' set plan_cache_mode = force_generic_plan
as {{ body | literal }};

comment on function {{ signature }} is {{ comment | literal }}
