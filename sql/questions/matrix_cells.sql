-- One row is a cell of the term-document matrix that is not 0.
select t.bowsql_term as term, t.bowsql_doc as doc, {{ 't.freq' if counts else 't.freq_norm' }} as value
from {{ documents_terms }} t
{% if settings.partition_by and part is not none %}
join {{ bowsql_documents }} d on d.doc = t.bowsql_doc and d.part = {{ part }}
{% endif %}
where {{ 't.freq_incl' if counts else 't.freq_norm > 0' }}
