-- One row is a document that has a label or target.
select doc, id, value from {{ values }} v where value is not null
