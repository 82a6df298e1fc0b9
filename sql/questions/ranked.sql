-- One row is a document that scores against one text, the best first.
select cast(row_number() over (order by score desc, id asc) as integer) as rank, id, title, score as {{ measure }}
from (
    select d.id, d.title, s.similarity as score
    from {{ scores }} s
    join {{ served }} d on d.doc = s.bdoc
    {% if except_doc is not none %}
    where s.bdoc <> {{ except_doc }}
    {% endif %}
    order by s.similarity desc, d.id asc
    {{ first_rows(n) }}
) best
order by rank asc
