-- One row is an incoming document, once however often the source repeats its row.
{% set listed = columns | map('name') | join(', ') %}
select {{ listed }}{{ ', min(bowsql_row) as bowsql_row' if has_positions else '' }} from {{ incoming }} i group by {{ listed }}
