-- One row is a document whose body was indexed before, with its old and new numbers.
select
    r.doc,
    old.doc as old_doc,
    r.title is not distinct from old.title and {{ text('r.part_value') }} is not distinct from {{ text('old.part_value') }} as same_labels
from {{ roster }} r
join {{ bowsql_documents }} old on {{ text('old.id') }} = {{ text('r.id') }} and old.digest = r.digest
