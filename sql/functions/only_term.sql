-- The one row is the term of a text that is one word, if the corpus has it.
select case when sum(a.freq) = 1 then min(v.term) end as term
from {{ asked }} a
left join {{ vocabulary }} v on v.term = a.term{{ and_same_part('v.bowsql_part', 'a.part') }}
