-- One row is a document that had no target, with the model's sum, and that sum held to the range of the targets.
select d.id, s.prediction, s.total as score, d.title, coalesce(s.has_evidence, false) as has_evidence
    {% if partition_column %}
    , d.part_value as {{ partition_column | name }}
    {% endif %}
from {{ learning_asked }} a
join {{ bowsql_documents }} d on d.doc = a.doc
left join {{ sums }} s on s.doc = a.doc
