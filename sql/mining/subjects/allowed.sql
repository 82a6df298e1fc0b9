-- One row is a scored pair that meets a list's conditions.
select a.id, b.id as neighbor_id, s.similarity, a.title, b.title as neighbor_title, a.part_value
from {{ scores }} s
join {{ choosers }} a on a.doc = s.adoc
join {{ offered }} b on b.doc = s.bdoc
where a.doc <> b.doc and s.similarity >= a.floor
{% for condition, test in [('same', '='), ('different', '<>'), ('before', '<')] if condition in columns %}
    and b.{{ condition }}_value {{ test }} a.{{ condition }}_value
{% endfor %}
