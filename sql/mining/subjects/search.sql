-- One row is a document with its score for a search by subject: for the words that it has, for its subjects, and for
-- being a neighbour of the best hits.
with shares as (
    select d.id, l.similarity / sum(l.similarity) over () as share
    from {{ leaders }} l
    join {{ bowsql_documents }} d on d.doc = l.bdoc
),

neighbors_of_hits as (
    select p.bid as id, h.share * p.similarity as score from shares h join {{ similarity }} p on p.aid = h.id
    union all
    select p.aid, h.share * p.similarity from shares h join {{ similarity }} p on p.bid = h.id
),

parts as (
    select bdoc, 0.6e0 * similarity / max(similarity) over () as score from {{ bm25 }} s where similarity > 0
    union all
    select c.bowsql_doc, 0.4e0 * q.weight * c.weight
    from {{ coordinates }} q
    join {{ bowsql_coordinates }} c on c.bowsql_subject = q.bowsql_subject
    union all
    select d.doc, 0.2e0 * n.score from neighbors_of_hits n join {{ bowsql_documents }} d on d.id = n.id
)

select bdoc, {{ rounded('sum(score)') }} as similarity from parts group by bdoc having {{ rounded('sum(score)') }} > 0
