-- One row is a stored pair, by its documents' numbers, that one of the two counts among its best.
with best as (
    select distinct greatest(id, neighbor_id) as aid, least(id, neighbor_id) as bid, similarity
    from {{ neighbors }} n
    where rank <= {{ best }}
)

select a.doc as adoc, b.doc as bdoc, s.similarity
from {{ similarity if settings.top_k == best else 'best' }} s
join {{ bowsql_documents }} a on a.id = s.aid
join {{ bowsql_documents }} b on b.id = s.bid
