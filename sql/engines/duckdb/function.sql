-- Stores one function. `db` names the corpus's database, for a caller who has attached two copies of it.
{% set gives_rows = columns | length > 1 %}
create macro if not exists {{ home }}() as table select 1 as home;

create or replace macro {{ name }}({% for parameter, _ in parameters %}{{ parameter }}, {% endfor %}db := null) as {{ 'table' if gives_rows else '' }} (
{% if refusal %}
select {% for column, type in columns %}cast(reason as {{ type }}) as {{ column }}{{ '' if loop.last else ', ' }}{% endfor %}

from (select cast(error({{ refusal | literal }}) as varchar) as reason) where reason is not null
{% else %}
{{ select }}
{% endif %}
);

comment on macro {{ 'table' if gives_rows else '' }} {{ name }} is {{ comment | literal }}
