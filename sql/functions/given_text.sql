-- The one row is the text of a call, in its partition. There is none for a partition that the corpus lacks.
select 0 as id, {{ 'p.part' if settings.partition_by else '0' }} as part, {{ readable(bytewise('a.given_query_text')) }} as body
from {{ arguments }} a
{% if settings.partition_by %}
join {{ bowsql_parts }} p on p.part_value = a.given_partition_value
{% endif %}
