-- One row is a candidate pair with its shorter document first, as the self-join looks up every term of the first.
select
    case when coalesce(a.length <= b.length, true) then c.adoc else c.bdoc end as adoc,
    case when coalesce(a.length <= b.length, true) then c.bdoc else c.adoc end as bdoc
from {{ candidates }} c
left join {{ lengths }} a on a.doc = c.adoc
left join {{ lengths }} b on b.doc = c.bdoc
