-- One row is a document with more terms than a phrase has.
select * from {{ solved }} s where length > 2
