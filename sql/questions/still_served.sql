-- One row is a document that scores and is served. Far fewer score than are indexed, so they are checked afterwards.
select s.id, d.title, s.similarity
from {{ scores }} s
join {{ documents }} d on d.id = s.id{{ and_same_part('d.' ~ partition_or_null(), 's.part_value') }}
