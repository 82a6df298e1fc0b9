-- One row is a document, with a digest of its text and the size of that.
select id, title, {{ digest_of('d') }} as digest, {{ size_of('body') }} as size, {{ partition_or_null() }} as part_value
from {{ dealt(documents) if are_many else documents }} d
