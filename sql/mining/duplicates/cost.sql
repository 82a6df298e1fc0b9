-- The one row is the size of a comparison: the rows of the plain self-join, and the weights on its sides.
{% macro frequencies(side) %}(select bowsql_term, count(*) as documents from {{ side }} s group by bowsql_term){% endmacro %}
{% if right %}
select coalesce(sum({{ double('a.documents') }} * b.documents), 0) as join_rows, {{ total('coalesce(a.documents, 0) + coalesce(b.documents, 0)') }} as weights
from {{ frequencies(left) }} a
full join {{ frequencies(right) }} b on b.bowsql_term = a.bowsql_term
{% else %}
select coalesce(sum({{ double('a.documents') }} * (a.documents - 1) / 2), 0) as join_rows, {{ total('a.documents') }} as weights
from {{ frequencies(left) }} a
{% endif %}
