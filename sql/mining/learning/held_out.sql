-- One row is a filled document, with what a model that never saw it predicted.
select r.id, {{ 'd.' ~ column | name ~ ' as actual, l.label as prediction' if by_label else 'f.actual, f.prediction' }}, f.score, r.part_value
from {{ fitted }} f
join {{ bowsql_documents }} r on r.doc = f.doc
join {{ documents }} d on d.id = r.id
join {{ labels }} l on l.bowsql_output = f.output
