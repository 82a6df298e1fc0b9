-- One row is a document in a cluster, with the sizes of that cluster and of its partition's clusters together.
select
    c.cluster, d.doc, d.id, d.part,
    count(*) over (partition by c.cluster) as size,
    count(*) over (partition by d.part) as clustered
from {{ clusters }} c
join {{ bowsql_documents }} d on d.id = c.id
where c.cluster is not null
