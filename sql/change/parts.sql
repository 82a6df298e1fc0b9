-- One row is a partition, or the whole corpus, as the change leaves it, and whether its weights are due for renewal.
with moves as (
    select part_value, part, documents, weighed_documents, changed, 0 as gained, 0 as touched from {{ bowsql_parts }} p
    union all
    select part_value, null, 0, 0, 0, 1, 1 from {{ differences }} d where arrives
    union all
    -- An edit counts once.
    select old_part_value, null, 0, 0, 0, -1, case when arrives{{ and_same_part('part_value', 'old_part_value') }} then 0 else 1 end
    from {{ differences }} d
    where departs
),

summed as (
    select
        part_value, max(part) as part, {{ total('documents') }} as had, {{ total('documents + gained') }} as documents,
        {{ total('weighed_documents') }} as weighed, {{ total('changed + touched') }} as changed, sum(touched) > 0 as is_touched
    from moves
    group by part_value
)

select
    cast(coalesce(part, {{ next_part }} + row_number() over (partition by part is null order by part_value) - 1) as integer) as part,
    part_value, documents, changed, is_touched,
    {% if reweigh == 'all' %}
    true as is_due
    {% elif reweigh == 'changed' %}
    changed > 0 as is_due
    {% else %}
    is_touched and (least(had, documents) < {{ fewest_standing }} or not ({{ within('changed', 'weighed', none, most_changed) }})) as is_due
    {% endif %}
from summed
