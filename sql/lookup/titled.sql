-- One row is a document whose title, or the end of whose path, was given in place of its id.
select id
from {{ bowsql_documents }}
where lower(title) = lower({{ title | literal }}) or lower({{ text('id') }}) in ({{ paths | map('literal') | join(', ') }})
order by id
limit 1
