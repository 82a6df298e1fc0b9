-- One row is the id of a document that differs from the source in some way.
select id from {{ differing }} d where {{ way }}
