-- One row is a file to list: that of a document which was written, or a table's file that is not listed yet.
select f.path, f.id from {{ files }} f join {{ text_ids }} i on i.id = f.id
union all
select f.path, f.id from {{ files }} f
where f.id is null and not exists (select 1 from {{ bowsql_files }} old where old.path = f.path)
