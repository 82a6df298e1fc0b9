-- One row is a term's part of the cosine of two documents, in either order. A pair's parts sum to its cosine.
select a.id as aid, b.id as bid, a.term, a.freq_norm * b.freq_norm as contribution
from {{ documents_terms }} a
join {{ documents_terms }} b on b.bowsql_term = a.bowsql_term and b.id <> a.id
where a.freq_incl and b.freq_incl
