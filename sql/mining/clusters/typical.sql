-- One row is a cluster, with its size and the member that is on average most similar to the members.
with closeness as (
    select m.cluster, m.doc, m.id, m.size, {{ rounded('sum(t.freq_norm * s.weight) / m.size') }} as mean_similarity
    from {{ sized }} m
    join {{ documents_terms }} t on t.bowsql_doc = m.doc
    -- The same term in the document's own cluster. As one number, no planner can join on the term alone first.
    join {{ sums }} s on {{ doc_and_term('s.cluster', 's.bowsql_term') }} = {{ doc_and_term('m.cluster', 't.bowsql_term') }}
    group by m.cluster, m.doc, m.id, m.size
),

typical as (
    select cluster, size, {{ first_by('doc', '-mean_similarity, id') }} as doc from closeness group by cluster, size
)

select c.cluster, c.size, d.id as typical_id, d.title as typical_title{{ ', d.part_value as ' ~ partition_column | name if partition_column else '' }}
from typical c
join {{ bowsql_documents }} d on d.doc = c.doc
order by c.size desc, c.cluster
