-- One row is a term that speaks for a label, or that raises or lowers the target: the strongest n of each.
with ranked as (
    select m.*, row_number() over (partition by bowsql_output, weight > 0 order by abs(weight) desc, term) as bowsql_place
    from {{ model_terms }} m
    where {{ 'weight > 0' if by_label else 'true' }}{{ '' if part is none else ' and bowsql_part = ' ~ part }}
)

select label, word, term, weight{{ ', ' ~ partition | name if partition else '' }}
from ranked{{ '' if n is none else ' where bowsql_place <= ' ~ n }}
order by {{ partition | name ~ ', ' if partition else '' }}bowsql_output, weight desc, term
