-- One row is a document whose body a SQL client left null, with the empty body that it stands for.
select id, {{ text("''") }} as body from {{ documents }} d where d.body is null
