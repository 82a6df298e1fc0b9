-- One row is a document that scores, the best first.
select cast(row_number() over (order by b.similarity desc, b.id asc) as integer) as rank, b.id, d.title, b.similarity as {{ measure }}
    {%- if with_body %}, d.body{% endif %}

from (select id, similarity from {{ scores }} s order by similarity desc, id asc {{ first_rows(n) }}) b
join {{ documents }} d on d.id = b.id
order by rank asc
