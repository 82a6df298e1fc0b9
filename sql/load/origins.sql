-- One row is an incoming document that is a file, with the folder that its id is relative to.
select {{ text('id') }} as id, {{ text(folder | literal) }} as folder from {{ conformed }} i
