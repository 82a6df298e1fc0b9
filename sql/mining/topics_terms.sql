-- One row is a term of a topic, with its weight in the topic's unit-length vector.
select f.topic, v.term, f.weight, v.word{{ then_partition('v.' ~ settings.partition_by | name if settings.partition_by) }}
from {{ term_factors }} f
join {{ vocabulary }} v on v.bowsql_term = f.item
