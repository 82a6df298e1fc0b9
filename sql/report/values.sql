-- One row is a document of the partition, with its value in a kept column as text. A blank is no value.
select m.doc, nullif(trim({{ text('d.' ~ column | name) }}), '') as value
from {{ members }} m
join {{ documents }} d on d.id = m.id
