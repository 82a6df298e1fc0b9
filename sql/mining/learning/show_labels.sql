-- One row is a label, the commonest first, or the target.
select
    label, documents, held_out, {{ 'precision' | name ~ ', recall, f1' if by_label else 'lowest, highest' }},
    intercept{{ ', ' ~ partition | name if partition else '' }}
from {{ model_labels }} l{{ '' if part is none else ' where bowsql_part = ' ~ part }}
order by {{ partition | name ~ ', ' if partition else '' }}bowsql_output
{{ first_rows(n) }}
