-- One row is a kept pair, once, with aid > bid.
select a.title as atitle, b.title as btitle, a.id as aid, b.id as bid, s.similarity, a.part_value
from {{ scores }} s
join {{ bowsql_documents }} a on a.doc = s.adoc
join {{ bowsql_documents }} b on b.doc = s.bdoc
