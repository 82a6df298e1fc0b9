-- One row is a served document that a question does not name. In a lateral join, DuckDB 1.4 fails on `not exists` here.
select * from {{ served }} s where doc not in (select doc from {{ own }} o)
