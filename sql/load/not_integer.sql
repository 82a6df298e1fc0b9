-- One row is a text value that is not a plain 64-bit integer.
select {{ column | name }} from {{ incoming }}
where {{ column | name }} is not null and not {{ is_plain_integer(column | name) }}
limit 1
