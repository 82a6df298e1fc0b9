-- One row is a match, with the columns of its source row that were to be kept.
select
    m.*
    {% for column in columns %}
    , d.{{ column | name }} as {{ ('source_' ~ column) | name }}
    {% endfor %}
from {{ matches }} m
join {{ documents }} d on d.id = m.source_id
