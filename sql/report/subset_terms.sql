-- One row is a weight of a subset's document, under the document's number there.
select d.doc as bowsql_doc, t.bowsql_term, t.freq_norm
from {{ subset_documents }} d
join {{ documents_terms }} t on t.bowsql_doc = d.corpus_doc
where t.freq_norm > 0
