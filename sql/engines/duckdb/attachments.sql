-- One row is what replacing a table would lose: its comment, or a user's index or key, with the statement that makes it again.
{% set here %}
database_name = {{ catalog | literal }} and lower(schema_name) = lower({{ schema | literal }}) and lower(table_name) = lower({{ name | literal }})
{% endset %}
select
    index_name as name,
    concat(
        'create ', if(is_unique, 'unique ', ''), 'index "', replace(index_name, '"', '""'), '" on ', {{ table | literal }}, ' ',
        regexp_extract(sql, '^(?:"[^"]*"|[^"(])*?((?:USING \w+ *)?\(.*)$', 1, 's')
    ) as statement
from duckdb_indexes()
where {{ here }}
union all
select constraint_text, concat('alter table ', {{ table | literal }}, ' add ', constraint_text)
from duckdb_constraints()
where {{ here }} and constraint_type = 'PRIMARY KEY'
union all
select 'comment', concat('comment on table ', {{ table | literal }}, ' is ''', replace(comment, '''', ''''''), '''')
from duckdb_tables()
where {{ here }} and comment is not null
-- A table with an index cannot be given a key.
order by statement
