-- One row is a document that has a label or target, but no terms to learn it from.
select id from {{ values }} v where value is not null and not has_terms{{ '' if part is none else ' and part = ' ~ part }}
