-- One row is a document to recommend, with its cosine to the liked documents less a share of that to the unliked ones.
select d.doc, d.id, d.title, s.score
from (
    {% if against %}
    select l.bdoc as doc, {{ rounded('l.similarity - ' ~ unlike_weight | literal ~ ' * coalesce(u.similarity, 0)') }} as score
    from {{ towards }} l
    left join {{ against }} u on u.bdoc = l.bdoc
    {% else %}
    select bdoc as doc, similarity as score from {{ towards }} l
    {% endif %}
) s
join {{ served }} d on d.doc = s.doc
where s.score > 0
order by s.score desc, d.id
{{ first_rows(n) }}
