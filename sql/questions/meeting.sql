-- One row is a document that meets the caller's condition.
select documents.id from {{ documents }} documents where (
{{ condition }}
)
