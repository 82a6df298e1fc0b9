-- One row is a pair that the build kept and that reaches the threshold.
select a.doc as adoc, b.doc as bdoc, s.similarity
from {{ similarity }} s
join {{ bowsql_documents }} a on a.id = s.aid
join {{ bowsql_documents }} b on b.id = s.bid
where s.similarity >= {{ threshold | literal }}
{{ first_rows(n) }}
