-- One row is a label, in its column's own type, or the target; with its intercept and how it fared when held out.
select
    {{ 'd.' ~ column | name if by_label else text(column | literal) }} as label, f.*,
    r.part_value, r.part as bowsql_part, f.output as bowsql_output, {{ text(command | literal) }} as bowsql_command
from {{ fitted }} f
join {{ bowsql_documents }} r on r.doc = f.example
join {{ documents }} d on d.id = r.id
