-- One row is a telling word of a cluster: its mean weight inside exceeds its mean weight outside by the most.
with sizes as (
    select distinct cluster, size, clustered from {{ sized }}
),

totals as (
    select bowsql_term, sum(weight) as weight from {{ sums }} group by bowsql_term
),

leads as (
    select
        s.cluster, s.bowsql_term,
        -- A word that several members share says more about them than one member's favourite.
        case when s.holders > 1 then 0 else 1 end as unshared,
        {{ rounded('s.weight / z.size - (t.weight - s.weight) / greatest(z.clustered - z.size, 1)') }} as advantage
    from {{ sums }} s
    join sizes z on z.cluster = s.cluster
    join totals t on t.bowsql_term = s.bowsql_term
),

ranked as (
    select
        l.cluster, v.word,
        row_number() over (partition by l.cluster order by l.unshared, l.advantage desc, v.doc_freq desc, {{ bytewise('v.term') }}) as place
    from leads l
    join {{ vocabulary }} v on v.bowsql_term = l.bowsql_term
    where l.advantage > 0
)

select cluster, word from ranked where place <= {{ words }} order by cluster, place
