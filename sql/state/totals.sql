-- The one row counts what a build made.
select d.documents, d.empty_documents, v.terms, v.included_terms, s.pairs
from (select count(*) as documents, {{ count_if('length = 0') }} as empty_documents from {{ bowsql_documents }}) d
cross join {{ term_totals }} v
cross join (select count(*) as pairs from {{ similarity }}) s
