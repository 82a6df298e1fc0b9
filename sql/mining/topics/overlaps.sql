-- One row is two topics that share a term, with their cosine.
select a.topic, b.topic as bowsql_other, {{ rounded('sum(a.weight * b.weight)') }} as weight
from {{ left }} a
join {{ right }} b on b.bowsql_term = a.bowsql_term
group by a.topic, b.topic
