-- One row is an id, as text.
select {{ text('id') }} as id from {{ ids }} i
