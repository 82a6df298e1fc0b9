-- One row is a served document, by its id, with its score against one text or vector.
select d.id, s.similarity from {{ scores }} s join {{ served }} d on d.doc = s.bdoc
