-- One row is a kept pair of the partition, by its documents' numbers.
select a.doc as adoc, b.doc as bdoc, s.similarity, s.aid, s.bid
from {{ similarity }} s
join {{ members }} a on a.id = s.aid
join {{ members }} b on b.id = s.bid
