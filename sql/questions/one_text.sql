-- The one row is the only text, numbered.
select 0 as doc, id, 0 as part from {{ documents }} d
