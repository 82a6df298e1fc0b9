-- One row is a document that is not as it was indexed. New text arrives and old text departs, so an edit does both.
with compared as (
    select
        coalesce(d.id, i.id) as id, d.title, d.digest, d.size, d.part_value,
        i.doc as old_doc, i.part as old_part, i.part_value as old_part_value, i.title as old_title,
        d.id is not null as is_stored,
        coalesce(d.digest = i.digest{{ and_same_part('d.part_value', 'i.part_value') }}, false) as same_text
    from {{ digests }} d
    full join {{ bowsql_documents }} i on i.id = d.id
)

select
    id, title, digest, size, part_value, old_doc, old_part, old_part_value,
    is_stored and not same_text as arrives,
    old_doc is not null and not same_text as departs,
    same_text as is_retitled
from compared
where not same_text or title is distinct from old_title
