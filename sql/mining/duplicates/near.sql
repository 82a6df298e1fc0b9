-- One row is a seeker and another document that is close to it, with whether the stored groups count that one as a copy.
with scored as (select adoc, bdoc from {{ scores }} s),

pairs as (
    select adoc as doc, bdoc as other from scored
    union
    select bdoc, adoc from scored
    {% if twins %}
    union
    select s.doc, b.doc
    from {{ seekers }} s
    join {{ bowsql_documents }} b on b.digest = s.digest and b.part = s.part
    where coalesce(s.norm, 0) = 0 and coalesce(b.norm, 0) = 0
    {% endif %}
)

select p.doc, p.other, coalesce(g.id <> g.group_id, false) as is_copy
from pairs p
join {{ seekers }} s on s.doc = p.doc
join {{ bowsql_documents }} b on b.doc = p.other
left join {{ duplicates }} g on g.id = b.id
where p.doc <> p.other
