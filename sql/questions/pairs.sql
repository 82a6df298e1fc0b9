-- One row is a kept pair, the closest first.
select s.* from {{ similarity }} s
join {{ served }} a on a.id = s.aid
join {{ served }} b on b.id = s.bid
{% if settings.partition_by and part is not none %}
where a.part = {{ part }}
{% endif %}
order by s.similarity desc, s.bid, s.aid
{{ first_rows(n) }}
