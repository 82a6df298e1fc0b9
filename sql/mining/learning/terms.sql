-- One row is a term's weight for a label, or for the target.
select
    l.label, v.word, v.term, {{ double('f.weight') }} as weight,
    {% if partition_column %}
    l.{{ partition_column | name }},
    {% endif %}
    l.bowsql_output, v.bowsql_term
from {{ fitted_terms }} f
join {{ model_labels }} l on l.bowsql_output = f.output
join {{ vocabulary }} v on v.bowsql_term = f.term
