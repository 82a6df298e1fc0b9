-- One row is a stored or a newly scored pair, with ids standing for its documents. A stored score stands.
select aid as adoc, bid as bdoc, coalesce(max(stored), max(scored)) as similarity, count(stored) > 0 as is_stored
from (
    select aid, bid, similarity as stored, {{ double('null') }} as scored from {{ pairs_of }} p
    union all
    select aid, bid, null, similarity from {{ found }} f
) pairs
group by aid, bid
