-- One row is a term that has a weight, the most widespread first.
select bowsql_term as term, bowsql_part as part
from {{ vocabulary }} v
where included and idf > 0 and doc_freq > 0
order by doc_freq desc, {{ bytewise('v.term') }}
