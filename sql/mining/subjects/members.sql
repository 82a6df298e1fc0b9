-- One row is a document that takes part in a list, with the values that the list's conditions compare.
select s.doc, s.id, s.title, s.part, {{ 'd.' ~ partition_or_null() if settings.partition_by else partition_or_null() }} as part_value
    {%- for condition, column in columns.items() %}, d.{{ column | name }} as {{ condition }}_value{% endfor %}

from {{ served }} s
join {{ documents }} d on d.id = s.id
where true{% for column in columns.values() %} and d.{{ column | name }} is not null{% endfor %}
