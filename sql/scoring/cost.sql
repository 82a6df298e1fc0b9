-- The one row is the size of the job: the rows of the plain self-join, the weights that can meet, and bounds on the pairs.
select v.*, p.*
from (
    select
        coalesce(sum({{ double('doc_freq') }} * (doc_freq - 1) / 2), 0) as join_rows,
        {{ total('doc_freq') }} as weights,
        coalesce(max({{ double('doc_freq') }} * (doc_freq - 1) / 2), 0) as fewest_pairs
    from {{ vocabulary }}
    where included and idf > 0 and doc_freq > 1
) v
cross join (
    select {{ total('documents') }} as documents, coalesce(sum({{ double('documents') }} * (documents - 1) / 2), 0) as possible_pairs
    from {{ bowsql_parts }}
) p
