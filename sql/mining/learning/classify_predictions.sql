-- One row is a document that had no label, with its likeliest label and that label's probability.
select d.id, s.label as prediction, s.probability as score, d.title, coalesce(s.has_evidence, false) as has_evidence
    {% if partition_column %}
    , d.part_value as {{ partition_column | name }}
    {% endif %}
from {{ learning_asked }} a
join {{ bowsql_documents }} d on d.doc = a.doc
left join {{ sums }} s on s.doc = a.doc and s.place = 1
