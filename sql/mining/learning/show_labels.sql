-- One row is a label, the commonest first, or the target.
select
    label, documents, held_out, {{ 'precision' | name ~ ', recall, f1' if by_label else 'lowest, highest' }},
    intercept{{ ', ' ~ partition_column | name if partition_column else '' }}
from {{ model_labels }} l
{% if part is not none %}
where bowsql_part = {{ part }}
{% endif %}
order by bowsql_output
{{ first_rows(n) }}
