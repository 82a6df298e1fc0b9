-- One row is a document that was asked for by id, with the start of its text.
select id, left(body, {{ size }}) as body from {{ documents }} d where id in ({{ ids | map('literal') | join(', ') }})
