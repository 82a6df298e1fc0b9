-- One row is a term of a text, with the count of all its spellings.
select doc, part, term, cast(sum(freq) as integer) as freq, share, doc_freq, bowsql_term, idf, included
from {{ asked }} a
group by doc, part, term, share, doc_freq, bowsql_term, idf, included
