-- One row is a document whose indexed text goes: it was removed, or edited.
select old_doc as doc, id, old_part as part from {{ differences }} d where departs
