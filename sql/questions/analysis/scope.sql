-- One row is a document that the question is about.
select doc, id, title, part from {{ served }} s where part = {{ part }}
