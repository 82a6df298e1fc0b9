-- One row is a word, cluster or topic in a period. A period without documents has no share.
with counted as (
    select h.item, d.number, count(*) as documents
    from {{ holders }} h
    join {{ dated }} d on d.doc = h.doc
    group by h.item, d.number
)

select
    p.period,
    i.word,
    coalesce(c.documents, 0) as documents,
    {{ double('coalesce(c.documents, 0)') }} / nullif(p.documents, 0) as share
    {% if kind %}
    , i.item as {{ kind }}
    {% endif %}
from {{ items }} i
cross join {{ periods }} p
left join counted c on c.item = i.item and c.number = p.number
order by i.rank, p.number
