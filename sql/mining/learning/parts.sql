-- One row is a partition, or the whole corpus.
select part, part_value from {{ bowsql_parts }} p{{ '' if part is none else ' where part = ' ~ part }} order by part_value
{{ first_rows(n) }}
