-- One row is a text, with the cluster whose centre is most like it. One that shares no term with any centre has none.
with scores as (
    select v.bowsql_doc as doc, c.cluster, {{ rounded('sum(v.freq_norm * c.weight)') }} as similarity
    from {{ vectors }} v
    join {{ bowsql_centres }} c on c.bowsql_term = v.bowsql_term
    where v.freq_norm > 0
    group by v.bowsql_doc, c.cluster
),

best as (
    select doc, {{ first_by('cluster', '-similarity, cluster') }} as cluster, max(similarity) as similarity from scores group by doc
)

select n.id, n.title, b.cluster, b.similarity
from {{ numbered }} n
left join best b on b.doc = n.doc
