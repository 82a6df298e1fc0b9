-- One row is a term of the partition. Where SQL has changed documents, it is one that the others still hold.
select v.term, v.word, v.doc_freq, v.term_freq, v.included
from {{ vocabulary }} v
where v.bowsql_part = {{ part }} and v.doc_freq > 0
{% if is_stale %}
    and v.bowsql_term in (select t.bowsql_term from {{ documents_terms }} t join {{ members }} m on m.doc = t.bowsql_doc)
{% endif %}
