-- One row is a document, with the number of its included terms and the length, `norm`, of its weighted vector.
with weighted as (
    select c.doc, c.freq, {{ weight('c', 'v.idf', 'l.relative_length') }} as weight
    from {{ counts }} c
    join {{ vocabulary }} v on v.bowsql_term = c.term_number
    {% if settings.weighting == 'bm25' %}
    join {{ relative_lengths }} l on l.doc = c.doc
    {% endif %}
    where v.included
),

summed as (
    select doc, {{ total('freq') }} as length, sqrt(sum(weight * weight)) as norm from weighted group by doc
)

select
    n.doc, n.id, n.title, n.digest, n.part, n.part_value,
    coalesce(s.length, 0) as length,
    coalesce(s.length, 0) / p.mean_length as relative_length,
    s.norm
from {{ numbered }} n
join {{ bowsql_parts }} p on p.part = n.part
left join summed s on s.doc = n.doc
