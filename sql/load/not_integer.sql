-- One row is a value that is not a plain 64-bit integer, or with `or_fraction` any plain number: `007` is neither.
select value
from (select {{ text(column | name) }} as value from {{ incoming }}) typed
where value is not null and not {{ fits('value', '^-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][-+]?[0-9]+)?$') if or_fraction else is_plain_integer('value') }}
limit 1
