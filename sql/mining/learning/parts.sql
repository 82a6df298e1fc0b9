-- One row is a partition, or the whole corpus.
select part, part_value from {{ bowsql_parts }} p order by part
{{ first_rows(n) }}
