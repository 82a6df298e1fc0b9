-- The one row counts the terms, and says where bounds on their frequency would leave some.
select count(*) as terms, {{ count_if('included') }} as included_terms, min(doc_freq) as rarest, max(doc_freq) as commonest
from {{ vocabulary }}
