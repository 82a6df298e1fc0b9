-- One row is a document that scores, the best first.
select cast(row_number() over (order by b.similarity desc, b.id asc) as integer) as rank, b.id, title, b.similarity as {{ measure }}
    {%- if with_body %}, d.body{% endif %}

from (select id, {{ '' if documents else 'title, ' }}similarity from {{ scores }} s order by similarity desc, id asc {{ first_rows(n) }}) b
{% if documents %}
join {{ documents }} d on d.id = b.id
{% endif %}
order by rank asc
