-- One row is a text that has to be read: a body, or a field that --weight names. Each gets a number of its own.
{% set per_document = settings.weight | length + 1 %}
select cast(doc as bigint) * {{ per_document }} as doc, part, body from {{ texts }} t
{% for column, _ in settings.fields %}
    {% if column not in lacking %}
union all
select cast(n.doc as bigint) * {{ per_document }} + {{ loop.index }}, n.part, {{ readable(plain(text('d.' ~ column | name))) }}
from {{ documents }} d
join {{ numbered }} n on n.id = d.id
where d.{{ column | name }} is not null
    {% endif %}
{% endfor %}
