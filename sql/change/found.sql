-- One row is a newly scored pair, once, with aid > bid.
select
    case when a.id > b.id then a.doc else b.doc end as adoc,
    case when a.id > b.id then b.doc else a.doc end as bdoc,
    greatest(a.id, b.id) as aid,
    least(a.id, b.id) as bid,
    max(s.similarity) as similarity
from {{ scores }} s
join {{ bowsql_documents }} a on a.doc = s.adoc
join {{ bowsql_documents }} b on b.doc = s.bdoc
where s.adoc <> s.bdoc
group by 1, 2, 3, 4
