-- One row is one of these terms that came after the last weighing, which would have chosen its word.
select v.bowsql_term
from {{ terms }} t
join {{ vocabulary }} v on v.bowsql_term = t.bowsql_term
join {{ bowsql_parts }} p on p.part = v.bowsql_part
where v.bowsql_term >= p.first_new_term
