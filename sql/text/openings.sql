-- One row is the start of a document's body: of the first few, or of some from all over the corpus.
select left(d.body, 300) as opening
from {{ documents }} d
{% if every > 1 %}
join {{ bowsql_documents }} i on i.id = d.id and i.doc % {{ every }} = 0
{% endif %}
limit {{ n }}
