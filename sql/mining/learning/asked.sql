-- One row is a document or a new text to apply the model to.
select n.id, n.title, n.part, n.part_value, w.id is not null as has_terms
from {{ numbered }} n
left join (select distinct id from {{ vectors }} v where freq_norm > 0) w on w.id = n.id
