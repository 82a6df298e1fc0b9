-- One row is an item and a document that holds every one of the item's terms.
select w.item, t.bowsql_doc as doc
from {{ documents_terms }} t
join {{ wanted }} w on w.bowsql_term = t.bowsql_term
group by w.item, w.terms, t.bowsql_doc
having count(*) = w.terms
