-- One row is a stored or an incoming document. An update keeps the old values of columns that the source lacks.
select d.id, d.title, d.body
    {% for column in keep %}
    , {{ 'd.' ~ column | name if column in stored else 'null' }} as {{ column | name }}
    {% endfor %}
from {{ documents }} d
where not exists (select 1 from {{ conformed }} i where i.id = d.id)
union all
select i.id, {{ 'i' if 'title' in given else 'd' }}.title, i.body
    {% for column in keep %}
    , {{ 'i' if column in given else 'd' }}.{{ column | name }}
    {% endfor %}
from {{ conformed }} i
left join {{ documents }} d on d.id = i.id
