-- One row is one of the best documents of a partition. It has no id if it is no longer served.
select d.id, d.title, b.similarity, d.body
from (select id, similarity from {{ scores }} s order by similarity desc, id asc limit {{ n }}) b
left join {{ documents }} d on d.id = b.id
    {{- and_same_part('d.' ~ partition_or_null(), '(select part_value from ' ~ bowsql_parts ~ ' p where part = ' ~ part ~ ')') }}
order by b.similarity desc, b.id asc
