-- One row is a term of the partition. Where SQL has changed documents, it is one that the others still hold.
select v.term, v.word, v.term_freq, v.included, v.bowsql_term
from {{ vocabulary }} v
where v.bowsql_part = {{ part }}
{% if is_stale %}
    and v.bowsql_term in (select t.bowsql_term from {{ documents_terms }} t join {{ members }} m on m.doc = t.bowsql_doc)
{% endif %}
