-- One row is a term of a new text, with its count.
select v.bowsql_doc as doc, n.part, v.term, v.freq
from {{ vectors }} v
join {{ numbered }} n on n.doc = v.bowsql_doc
