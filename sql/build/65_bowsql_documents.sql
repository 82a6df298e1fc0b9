-- One row is a document as it was indexed: how many included terms it has, and the length of its weighted vector.
{% macro relative(length) %}{{ double(length) }} * p.documents / p.length{% endmacro %}
with included as (
    select c.doc, c.part, c.freq, f.idf
    from {{ parted_counts }} c
    join {{ bowsql_forms }} f on f.form = c.form{{ and_same_part('f.part', 'c.part') }}
    where f.idf is not null
),

part_lengths as (
    select p.part, p.documents, {{ total('v.term_freq') }} as length
    from {{ vocabulary }} v
    join {{ bowsql_parts }} p on p.part = v.bowsql_part
    where v.included
    group by p.part, p.documents
),

{% if settings.weighting == 'bm25' %}
relative_lengths as (
    select l.doc, {{ relative('l.length') }} as relative_length
    from (select doc, part, {{ total('freq') }} as length from included group by doc, part) l
    join part_lengths p on p.part = l.part
),

{% endif %}
weighted as (
    select i.doc, i.freq, {{ count_factor(settings.weighting, 'i.freq', 'l.relative_length') }} * i.idf as weight
    from included i
    {% if settings.weighting == 'bm25' %}
    join relative_lengths l on l.doc = i.doc
    {% endif %}
)

select
    r.doc, r.id, r.title, r.digest, r.part, r.part_value,
    coalesce(n.length, 0) as length,
    coalesce({{ relative('n.length') }}, 0) as relative_length,
    n.norm
from {{ roster }} r
left join (select doc, {{ total('freq') }} as length, sqrt(sum(weight * weight)) as norm from weighted group by doc) n on n.doc = r.doc
left join part_lengths p on p.part = r.part
