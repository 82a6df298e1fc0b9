-- One row is one of a search's best hits by BM25. Its say in what the search is about falls steeply with its score.
select 0 as adoc, bdoc, power(score / max(score) over (), 8) as similarity
from (
    select s.bdoc, s.similarity as score
    from {{ bm25 }} s
    join {{ bowsql_documents }} d on d.doc = s.bdoc
    where s.similarity > 0
    order by s.similarity desc, d.id
    limit 10
) best
