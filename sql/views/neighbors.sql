-- One row is a kept pair, seen from one of its documents and ranked from 1.
{% set partition = ', ' ~ settings.partition_by | name if settings.partition_by else '' %}
with sides as (
    select aid as id, bid as neighbor_id, similarity, atitle as title, btitle as neighbor_title{{ partition }} from {{ similarity }} s
    union all
    select bid, aid, similarity, btitle, atitle{{ partition }} from {{ similarity }} s
),

ranked as (
    select s.*, cast(row_number() over (partition by id order by similarity desc, neighbor_id asc) as integer) as rank from sides s
)

select id, neighbor_id, rank, similarity, title, neighbor_title{{ partition }}
from ranked
{% if settings.top_k %}
where rank <= {{ settings.top_k }}
{% endif %}
