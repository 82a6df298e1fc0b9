-- One row is a document with its value in a column of `rows`, or null if it has no row there.
{% set stored = 'r.' ~ column | name %}
select
    s.doc,
    {% if reading == 'day' %}
    cast({{ stored }} as date)
    {% elif reading == 'day in text' %}
    nullif(substr(trim({{ text(stored) }}), 1, 10), '')
    {% elif reading == 'number' %}
    {{ double(stored) }}
    {% else %}
    {{ stored }}
    {% endif %} as value
from {{ scope }} s
left join {{ rows }} r on r.id = s.id
