-- The one row counts the incoming ids that are plain integers.
select count(*) as total from {{ incoming }} i where {{ is_plain_integer('id') }}
