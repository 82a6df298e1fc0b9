-- One row is a text with no weighted terms that another has too, with a term of its own that only equal texts share.
select
    doc as bowsql_doc,
    cast((select coalesce(max(bowsql_term), 0) from {{ vocabulary }} v) + dense_rank() over (order by part, digest) as integer) as bowsql_term,
    {{ double(1) }} as freq_norm
from (
    select doc, part, digest, count(*) over (partition by part, digest) as equals
    from {{ bowsql_documents }} b
    where coalesce(norm, 0) = 0
) t
where equals > 1
