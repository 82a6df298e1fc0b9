-- The rows of one table.
select * from {{ rows }} r
{% if order %}
order by {{ order }}
{% endif %}
{{ first_rows(n) }}
