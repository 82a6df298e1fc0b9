-- One row is a document that has no label or target, and so is predicted.
select id, title, part, part_value, has_terms from {{ values }} v where value is null
