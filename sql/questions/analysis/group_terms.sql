-- One row is a term of a group, with the documents that hold it there and elsewhere.
with counted as (
    select g.number, t.bowsql_term, count(*) as hits
    from {{ documents_terms }} t
    join {{ groups }} g on g.doc = t.bowsql_doc
    group by g.number, t.bowsql_term
)

select
    c.number, g.value, c.bowsql_term,
    c.hits, g.size,
    cast(sum(c.hits) over (partition by c.bowsql_term) as bigint) as all_hits, g.population
from counted c
join (select distinct number, value, size, population from {{ groups }} g) g on g.number = c.number
