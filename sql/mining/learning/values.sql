-- One row is a document with its label or target as text: null if that is missing, blank, an empty list or a NaN.
{% set value = text('d.' ~ column | name if column else 'null') %}
select
    r.doc, r.id, r.title, r.part, r.part_value,
    coalesce(r.norm, 0) > 0 as has_terms,
    case when not {{ fits(value, '^(-?nan|NaN)$' if is_number else '^\\s*(\\[\\s*\\]|\\{\\})?\\s*$') }} then {{ value }} end as value
from {{ bowsql_documents }} r
join {{ documents }} d on d.id = r.id
