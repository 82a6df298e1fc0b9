-- One row is a label, in its column's own type, or the target; with its intercept and how it fared when held out.
select
    {% if by_label %}
    d.{{ column | name }} as label, f.intercept, f.documents, f.held_out, f.{{ 'precision' | name }}, f.recall, f.f1,
    {% else %}
    {{ text(column | literal) }} as label, f.intercept, f.documents, f.held_out, f.lowest, f.highest,
    {% endif %}
    {% if partition_column %}
    r.part_value as {{ partition_column | name }},
    {% endif %}
    r.part as bowsql_part,
    cast(f.output as integer) as bowsql_output,
    {{ text(command | literal) }} as bowsql_command
from {{ fitted_labels }} f
join {{ bowsql_documents }} r on r.doc = f.example
join {{ documents }} d on d.id = r.id
