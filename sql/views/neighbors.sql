-- One row is a kept pair, seen from one of its documents and ranked from 1.
select id, neighbor_id, rank, similarity, title, neighbor_title{{ then_partition('part_value') }}
from (
    select sides.*, cast(row_number() over (partition by id order by similarity desc, neighbor_id) as integer) as rank
    from (
        {% for own, other in [('a', 'b'), ('b', 'a')] %}
        select
            {{ own }}id as id, {{ other }}id as neighbor_id, similarity, {{ own }}title as title, {{ other }}title as neighbor_title
            {%- if settings.partition_by %}, {{ settings.partition_by | name }} as part_value{% endif %}

        from {{ similarity }}
        {{ '' if loop.last else 'union all' }}
        {% endfor %}
    ) sides
) ranked
{% if settings.top_k %}
where rank <= {{ settings.top_k }}
{% endif %}
