-- One row is a document with its label or target as text: null if that is missing, blank or a floating-point NaN.
{% set value = text('d.' ~ column | name) %}
select
    r.doc, r.id, r.part,
    coalesce(r.norm, 0) > 0 as has_terms,
    case when not {{ fits(value, '^(-?nan|NaN)$' if is_number else '^\\s*$') }} then {{ value }} end as value
from {{ bowsql_documents }} r
left join {{ documents }} d on d.id = r.id
