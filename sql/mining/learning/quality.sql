-- One row is a measure of the model on held-out documents, beside the same measure of a trivial baseline.
select f.measure, f.model, f.baseline, f.held_out, p.part_value, p.part as bowsql_part
from {{ fitted }} f
join {{ bowsql_parts }} p on p.part = f.part
