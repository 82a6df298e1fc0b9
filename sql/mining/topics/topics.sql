-- One row is a term of a topic, with its weight in the topic's unit-length vector.
select f.topic, v.term, f.weight, v.word, p.part_value, v.bowsql_term
from {{ term_factors }} f
join {{ vocabulary }} v on v.bowsql_term = f.item
join {{ bowsql_parts }} p on p.part = v.bowsql_part
