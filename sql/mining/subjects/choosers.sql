-- One row is a document that chooses neighbours, with the score that a newcomer to its stored list must reach.
{% if stored %}
select m.*, coalesce(r.similarity, 0) as floor from {{ members }} m left join {{ stored }} r on r.id = m.id and r.rank = {{ top_k }}
{% else %}
select m.*, {{ double(0) }} as floor from {{ members }} m
{% endif %}
