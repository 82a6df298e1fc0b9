-- One row is a weight of a shortlisted sentence.
select w.bowsql_doc, w.bowsql_term, w.freq_norm
from {{ query_weights }} w
join {{ summarize_shortlist }} s on s.doc = w.bowsql_doc
