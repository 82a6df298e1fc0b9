-- One row is a stored pair of a listed document, seen from that document.
select s.aid as id, s.bid as other, s.aid, s.bid, s.similarity from {{ ids }} i join {{ similarity }} s on s.aid = i.id
union all
select s.bid, s.aid, s.aid, s.bid, s.similarity from {{ ids }} i join {{ similarity }} s on s.bid = i.id
