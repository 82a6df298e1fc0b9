-- One row is a document or a text with its likeliest label, or its number; null where the model has nothing to go on.
select a.id, s.prediction, s.score, a.title, coalesce(s.has_evidence, false) as has_evidence, a.part, a.part_value
from {{ asked }} a
left join {{ sums }} s on s.id = a.id and s.place = 1
