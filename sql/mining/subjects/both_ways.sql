-- One row is a scored pair, seen from one of its documents.
select adoc, bdoc, similarity from {{ scores }} s
union all
select bdoc, adoc, similarity from {{ scores }} s
