-- One row is a document that scores against one text, the best first.
select cast(row_number() over (order by s.score desc, s.bdoc) as integer) as rank, d.id, d.title, s.score as {{ measure }}
from (
    select bdoc, similarity as score from {{ scores }} s
    {% if except_doc is not none %}
    where bdoc <> {{ except_doc }}
    {% endif %}
    order by similarity desc, bdoc
    {{ first_rows(n) }}
) s
join {{ bowsql_documents }} d on d.doc = s.bdoc
order by rank
