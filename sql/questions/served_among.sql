-- One row is a served document that was asked for by id.
select doc, id, title, part, length from {{ served }} s where id in ({{ ids | map('literal') | join(', ') }})
