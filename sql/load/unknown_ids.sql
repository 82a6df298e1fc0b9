-- One row is a listed id that no document has.
select l.id from {{ listed }} l where not exists (select 1 from {{ documents }} d where d.id = l.id) order by l.id limit 5
