-- One row is a term of a stored topic that the corpus still has, by its number.
select t.topic, v.bowsql_term, t.weight
from {{ topics }} t
join {{ vocabulary }} v on v.term = t.term
{% if settings.partition_by %}
    and v.{{ settings.partition_by | name }} = t.{{ partition_column | name }}
{% endif %}
