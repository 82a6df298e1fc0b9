-- One row is a weight for the kernel, which takes a block of documents at a time.
select bowsql_doc as doc, bowsql_term as term, freq_norm as weight
from {{ vectors }} v
where freq_norm > 0
{% if block is not none %}
    and bowsql_doc % {{ blocks }} = {{ block }}
{% endif %}
