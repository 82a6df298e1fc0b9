-- One row is a term that speaks for a label, or that raises or lowers the target: the strongest n of each.
with ranked as (
    select m.*, row_number() over (partition by m.bowsql_output, m.weight > 0 order by abs(m.weight) desc, m.term) as bowsql_place
    from {{ model_terms }} m
    join {{ model_labels }} l on l.bowsql_output = m.bowsql_output
    where {{ 'm.weight > 0' if by_label else 'true' }}{{ '' if part is none else ' and l.bowsql_part = ' ~ part }}
)

select label, word, term, weight{{ ', ' ~ partition_column | name if partition_column else '' }}
from ranked
{% if n is not none %}
where bowsql_place <= {{ n }}
{% endif %}
order by bowsql_output, weight desc, term
