-- One row is a term of a cluster, with the sum of its weights in the cluster's documents.
select m.cluster, t.bowsql_term, sum(t.freq_norm) as weight, count(*) as holders
from {{ sized }} m
join {{ documents_terms }} t on t.bowsql_doc = m.doc
where t.freq_norm > 0
group by m.cluster, t.bowsql_term
