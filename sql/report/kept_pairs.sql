-- One row is a kept pair of the partition, by its documents' numbers.
select a.doc as adoc, b.doc as bdoc, s.similarity
from {{ similarity }} s
join {{ bowsql_documents }} a on a.id = s.aid
join {{ bowsql_documents }} b on b.id = s.bid
where a.part = {{ part }}
