-- One row is a document that holds every one of some typed terms.
select t.bowsql_doc as doc
from {{ asked }} a
join {{ postings }} t on t.bowsql_term = a.bowsql_term
group by t.bowsql_doc
having count(distinct a.typed) = {{ terms }}
