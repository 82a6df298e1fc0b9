-- The rows of a model's table from format 1, with their partition, and with the columns that only the other command had.
select
    r.*, p.part_value
    {%- for column in lacking %}, {{ 'p.part' if column == 'bowsql_part' else double('null') }} as {{ column | name }}{% endfor %}

from {{ rows }} r
{% if kind in ('predictions', 'model_held_out') %}
join {{ bowsql_documents }} p on p.id = r.id
{% elif kind == 'model_terms' %}
join {{ vocabulary }} v on v.bowsql_term = r.bowsql_term
join {{ bowsql_parts }} p on p.part = v.bowsql_part
{% else %}
join {{ bowsql_parts }} p on p.part = r.bowsql_part
{% endif %}
