-- One row is a term of one short text, if the vocabulary has it. Asked for singly, each is found without a scan.
{% for term, freq in counts %}
select 0 as doc, {{ part }} as part, {{ freq }} as freq, 1e0 as share, doc_freq, bowsql_term, included
from {{ vocabulary }} v where term = {{ term | literal }}{{ and_same_part('bowsql_part', part) }}
{{ '' if loop.last else 'union all' }}
{% endfor %}
