-- One row is a label with its sum and probability for one document, the likeliest first; or the one target.
select bowsql_output as output, {{ text('label') }} as label, intercept, total, {{ 'probability' if by_label else 'prediction' }}
from {{ sums }} s
{% if by_label %}
order by place
{% endif %}
