-- One row is a term's weight for a label, or for the target.
select l.label, v.word, v.term, {{ double('f.weight') }} as weight, l.part_value, l.bowsql_part, l.bowsql_output
from {{ fitted }} f
join {{ labels }} l on l.bowsql_output = f.output
join {{ vocabulary }} v on v.bowsql_term = f.term
