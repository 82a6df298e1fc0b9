-- One row is a term, the most widespread first.
select word, term, doc_freq, term_freq, idf, included{{ then_partition(settings.partition_by | name if settings.partition_by) }}
from {{ vocabulary }}
{% if part is not none %}
where bowsql_part = {{ part }}
{% endif %}
order by doc_freq desc, {{ settings.partition_by | name ~ ', ' if settings.partition_by else '' }}term
{{ first_rows(n) }}
