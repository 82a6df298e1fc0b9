-- The one row is the size of comparing some vectors with the corpus: the rows of the plain join, and the weights on both sides.
select
    coalesce(sum({{ double('v.doc_freq') }}), 0) as join_rows,
    count(*) + (select {{ total('doc_freq') }} from {{ vocabulary }} where included) as weights
from {{ left }} l
join {{ vocabulary }} v on v.bowsql_term = l.bowsql_term
where l.freq_norm <> 0
