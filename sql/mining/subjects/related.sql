-- One row is one of a document's best neighbours, ranked from 1. Ties go to the smaller id.
select *
from (
    select
        id, neighbor_id, row_number() over (partition by id order by similarity desc, neighbor_id) as rank,
        similarity, title, neighbor_title, part_value
    from {{ allowed }} a
) ranked
{% if top_k %}
where rank <= {{ top_k }}
{% endif %}
