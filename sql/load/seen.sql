-- One row is a document, with the --changed-at value that it had when it was read.
select {{ text('id') }} as id, body as changed_at from {{ rows }} r
