-- One row is a pair that one of its documents counts among its best. Ties go to the smaller id.
{% set always = 'similarity >= ' ~ keep.all_from | literal if keep.all_from is not none else 'false' %}
with sides as (
    select adoc, bdoc, similarity, adoc as doc, bdoc as other, 0 as side from {{ scores }} s
    {% if keep.both_sides %}
    union all
    select s.adoc, s.bdoc, s.similarity, s.bdoc, s.adoc, {{ 0 if one_set else 1 }} from {{ scores }} s
    {% if floors %}
    left join {{ floors }} f on f.doc = s.bdoc
    where s.similarity >= coalesce(f.floor, 0)
    {% endif %}
    {% endif %}
)

select adoc, bdoc, max(similarity) as similarity
from (
    select s.*, row_number() over (partition by side, doc{{ ', ' ~ always if keep.all_from is not none else '' }} order by similarity desc, other) as rank
    from sides s
) ranked
where rank <= {{ keep.best }}{{ ' or ' ~ always if keep.all_from is not none else '' }}
group by adoc, bdoc
