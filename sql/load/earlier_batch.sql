-- One row is the first id of an earlier load that holds exactly these rows, in this order.
select batches.first_id
from ({% for first_id in first_ids %}select {{ first_id }} as first_id{{ '' if loop.last else ' union all ' }}{% endfor %}) batches
cross join {{ row_numbers }} n
join {{ incoming }} i on i.bowsql_row = n.bowsql_row
join {{ documents }} d on d.id = batches.first_id + n.number - 1
where d.body = i.body and d.title is not distinct from i.title
    {% for column in keep %}
    and {{ text('d.' ~ column | name) }} is not distinct from {{ text('i.' ~ column | name) }}
    {% endfor %}
group by batches.first_id
having count(*) = {{ size }}
