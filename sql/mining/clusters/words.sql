-- One row is a telling word of a cluster: its mean weight inside exceeds its mean weight outside by the most.
with sizes as (
    select distinct cluster, size, clustered from {{ cluster_documents }}
),

totals as (
    select bowsql_term, sum(weight) as weight from {{ cluster_sums }} group by bowsql_term
),

leads as (
    select
        s.cluster, s.bowsql_term,
        -- A word that several members share says more about them than one member's favourite.
        case when s.holders > 1 then 0 else 1 end as unshared,
        {{ rounded('s.weight / z.size - (t.weight - s.weight) / greatest(z.clustered - z.size, 1)') }} as advantage
    from {{ cluster_sums }} s
    join sizes z on z.cluster = s.cluster
    join totals t on t.bowsql_term = s.bowsql_term
),

ranked as (
    select cluster, bowsql_term, row_number() over (partition by cluster order by unshared, advantage desc, bowsql_term) as place
    from leads
    where advantage > 0
)

select r.cluster, v.word
from ranked r
join {{ vocabulary }} v on v.bowsql_term = r.bowsql_term
where r.place <= {{ words }}
order by r.cluster, r.place
