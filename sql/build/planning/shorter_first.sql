-- One row is a candidate pair with its shorter document first, as the self-join looks up every term of the first.
select
    case when a.length <= b.length then c.adoc else c.bdoc end as adoc,
    case when a.length <= b.length then c.bdoc else c.adoc end as bdoc
from {{ candidates }} c
join {{ bowsql_documents }} a on a.doc = c.adoc
join {{ bowsql_documents }} b on b.doc = c.bdoc
