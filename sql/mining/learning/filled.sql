-- One row is a document that has a label or target.
select doc, id, value from {{ known }} k where value is not null order by doc
