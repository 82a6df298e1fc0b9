-- One row is a digest of every column of one row of a table or query.
select md5(concat_ws('|'{% for column in columns %}, md5(coalesce({{ text(column | name) }}, '')){% endfor %})) as digest
from {{ source }} source
order by 1
