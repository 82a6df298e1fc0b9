-- One row is a document that holds every one of some typed terms.
select t.bowsql_doc as doc
from {{ asked }} a
join {{ vocabulary }} v on v.term = a.term{{ and_same_part('v.bowsql_part', 'a.part') }}
join {{ postings }} t on t.bowsql_term = v.bowsql_term
group by t.bowsql_doc
having count(distinct a.typed) = {{ terms }}
