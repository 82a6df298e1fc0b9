-- One row is a document's value in an --also-similar column, as a text for the analyser.
{% set value = 'coalesce(trim(' ~ bytewise(text('d.' ~ column | name)) ~ "), '')" %}
select b.doc, b.id, b.title, b.part, b.part_value, {{ value }} as body, md5({{ value }}) as digest, {{ size_of(value) }} as size
from {{ bowsql_documents }} b
left join {{ documents }} d on d.id = b.id
