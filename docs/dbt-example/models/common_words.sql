-- One row is a word that several tickets use. The corpus's other tables stand in a schema named after the model.
{% set model = ref('ticket_neighbors') %}
select word, doc_freq
from {{ model.database }}.{{ model.schema }}_{{ model.identifier }}.vocabulary
where doc_freq > 1
