-- One row is a weight of a listed document.
select v.bowsql_doc, v.bowsql_term, v.freq_norm
from {{ vectors }} v
join {{ listed }} l on l.doc = v.bowsql_doc
where v.freq_norm > 0
