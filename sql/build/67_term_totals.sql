-- The one row says whether the bounds left any term, and where they would.
select count(*) as terms, {{ count_if('included') }} as included_terms, min(doc_freq) as rarest, max(doc_freq) as commonest
from {{ vocabulary }}
