-- One row is a term of one character that some text has.
select distinct term from {{ vectors }} v where length(term) = 1
