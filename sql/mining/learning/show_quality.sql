-- One row is a measure of the model, beside the baseline's.
select measure, model, baseline, held_out{{ ', ' ~ partition_column | name if partition_column else '' }}
from {{ model_quality }} q
{% if part is not none %}
where bowsql_part = {{ part }}
{% endif %}
order by bowsql_part, measure
{{ first_rows(n) }}
