-- One row is a newly scored pair that is kept, and was not stored.
select f.adoc, f.bdoc, f.similarity
from {{ found }} f
join {{ best }} b on b.adoc = f.aid and b.bdoc = f.bid
join {{ contenders }} c on c.adoc = f.aid and c.bdoc = f.bid
where not c.is_stored
