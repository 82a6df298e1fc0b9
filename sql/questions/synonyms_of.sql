-- One row is a synonym rule that begins with one of these stems.
select stems, term from {{ bowsql_synonyms }} y
where split_part(stems, ' ', 1) in ({{ stems | map('literal') | join(', ') }})
