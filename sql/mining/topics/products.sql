-- One row is a document and a topic that share a term, with their cosine.
select v.bowsql_doc as doc, t.topic, sum(v.freq_norm * t.weight) as weight
from {{ vectors }} v
join {{ topic_terms }} t on t.bowsql_term = v.bowsql_term
where v.freq_norm > 0
group by v.bowsql_doc, t.topic
