-- One row is a weight of a sampled document, with its term's word and document frequency.
select t.bowsql_doc, t.bowsql_term, t.freq_norm, v.term, v.word, v.doc_freq
from {{ sample }} s
join {{ documents_terms }} t on t.bowsql_doc = s.doc
join {{ vocabulary }} v on v.bowsql_term = t.bowsql_term
where t.freq_norm > 0
