-- One row is a kept pair, the closest first.
select s.* from {{ similarity }} s
{% if settings.partition_by and part is not none %}
join {{ bowsql_parts }} p on p.part_value = s.{{ settings.partition_by | name }} and p.part = {{ part }}
{% endif %}
order by s.similarity desc, s.bid, s.aid
{{ first_rows(n) }}
