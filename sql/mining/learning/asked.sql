-- One row is a document to apply the model to: the one named, or each that has no label or target.
{% if doc is none %}
select doc, part, has_terms from {{ known }} k where value is null
{% else %}
select doc, part, coalesce(norm, 0) > 0 as has_terms from {{ bowsql_documents }} d where doc = {{ doc }}
{% endif %}
