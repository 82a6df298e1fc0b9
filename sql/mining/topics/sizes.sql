-- One row is a topic, with the number of documents in which it is the strongest.
{% set partition = ', ' ~ partition_column | name if partition_column else '' %}
with strongest as (
    select {{ first_by('topic', '-weight, topic') }} as bowsql_topic from {{ document_topics }} t group by id
)

select k.topic, count(s.bowsql_topic) as documents{{ partition }}
from (select distinct topic{{ partition }} from {{ topics }} t) k
left join strongest s on s.bowsql_topic = k.topic
group by k.topic{{ partition }}
order by k.topic
