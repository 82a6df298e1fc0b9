-- One row is a filled document, with what a model that never saw it predicted.
select
    r.id,
    {% if by_label %}
    d.{{ column | name }} as actual, l.label as prediction,
    {% else %}
    f.actual, f.prediction,
    {% endif %}
    f.score
    {% if partition_column %}
    , r.part_value as {{ partition_column | name }}
    {% endif %}
from {{ fitted_held_out }} f
join {{ bowsql_documents }} r on r.doc = f.doc
{% if by_label %}
join {{ documents }} d on d.id = r.id
join {{ model_labels }} l on l.bowsql_output = f.output
{% endif %}
