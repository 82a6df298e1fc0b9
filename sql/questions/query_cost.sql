-- The one row is the size of a match: the rows of the plain join, and the weights on both sides.
select
    coalesce(sum({{ double('doc_freq') }}), 0) as join_rows,
    count(*) + (select {{ total('doc_freq') }} from {{ vocabulary }} where included) as weights
from {{ query_weights }}
