-- One row is a weight of a shortlisted sentence.
select w.bowsql_doc, w.bowsql_term, w.freq_norm
from {{ vectors }} w
join {{ shortlist }} s on s.doc = w.bowsql_doc
