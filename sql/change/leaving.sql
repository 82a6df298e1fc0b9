-- One row is a stored pair of an affected document that neither of its documents counts among its best any more.
select distinct p.aid, p.bid
from {{ pairs_of }} p
where not exists (select 1 from {{ best }} b where b.adoc = p.aid and b.bdoc = p.bid)
