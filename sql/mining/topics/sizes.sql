-- One row is a topic, with the number of documents in which it is the strongest; the largest first.
with homes as (
    select distinct t.topic, d.part_value from {{ document_topics }} t join {{ bowsql_documents }} d on d.id = t.id
)

select h.topic, count(s.topic) as documents{{ ', h.part_value as ' ~ partition_column | name if partition_column else '' }}
from homes h
left join {{ strongest_topics }} s on s.topic = h.topic
group by h.topic, h.part_value
order by count(s.topic) desc, h.topic
