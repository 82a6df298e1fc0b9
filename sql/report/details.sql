-- One row is a document that the page names, with its opening, and its body if that is short.
select
    m.doc,
    {{ text('d.id') }} as id,
    substr(d.title, 1, {{ longest_title }}) as title,
    substr(d.body, 1, {{ excerpt if whole_bodies else 'least(%d, cast(floor(length(d.body) / 2e0) as integer))' | format(excerpt) }}) as opening,
    length(d.body) as length,
    case when length(d.body) <= {{ longest_short }} then d.body end as short_body
from {{ named }} m
join {{ documents }} d on d.id = m.id
