-- One row is a document. SQL clients may have left a body null.
select id, title, coalesce(body, '') as body{% for column in keep %}, {{ column | name }}{% endfor %}

from {{ rows }} r
{% if without %}
where not exists (select 1 from {{ without }} w where w.id = r.id)
{% endif %}
