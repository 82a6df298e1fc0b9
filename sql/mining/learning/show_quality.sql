-- One row is a measure of the model, beside the baseline's.
select measure, model, baseline, held_out{{ ', ' ~ partition | name if partition else '' }}
from {{ model_quality }} q{{ '' if part is none else ' where bowsql_part = ' ~ part }}
order by {{ partition | name ~ ', ' if partition else '' }}measure
{{ first_rows(n) }}
