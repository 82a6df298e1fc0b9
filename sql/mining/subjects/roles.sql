-- One row is a document that chooses or is offered, in id order, with its values as places in their order.
select
    m.doc, c.doc is not null as chooses, o.doc is not null as is_offered, coalesce(c.floor, 0) as floor,
    dense_rank() over (order by m.part{{ ', m.same_value' if 'same' in columns else '' }}) as grouped
    {%- for condition in columns if condition != 'same' %},
    dense_rank() over (order by m.{{ condition }}_value) as {{ condition }}_place
    {%- endfor %}

from {{ members }} m
left join {{ choosers }} c on c.doc = m.doc
left join {{ offered }} o on o.doc = m.doc
where (c.doc is not null or o.doc is not null) and m.part in (select part from {{ choosers }} c)
order by m.id
