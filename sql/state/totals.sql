-- The one row counts what the corpus holds, and gives the first private numbers that are free.
select d.*, v.*, s.*, w.*
from (
    select
        count(*) as documents, {{ count_if('length = 0') }} as empty_documents,
        coalesce(max(doc) + 1, 0) as next_doc, coalesce(max(part) + 1, 1) as next_part
    from {{ bowsql_documents }}
) d
cross join (
    select count(*) as terms, {{ count_if('included') }} as included_terms, coalesce(max(bowsql_term) + 1, 0) as next_term
    from {{ vocabulary }}
) v
cross join (select count(*) as pairs from {{ similarity }}) s
cross join (select coalesce(max(bowsql_form) + 1, 0) as next_form from {{ vocabulary_words }}) w
