-- One row is a topic, with the number of documents in which it is the strongest.
with strongest as (
    select {{ first_by('topic', '-weight, topic') }} as topic from {{ document_topics }} t group by id
),

known as (
    select distinct topic{{ then_partition(settings.partition_by | name if settings.partition_by) }} from {{ topics }} t
)

select k.topic, coalesce(s.documents, 0) as documents{{ then_partition('k.' ~ settings.partition_by | name if settings.partition_by) }}
from known k
left join (select topic, count(*) as documents from strongest group by topic) s on s.topic = k.topic
order by k.topic
