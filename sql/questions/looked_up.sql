-- One row is a term of a text, with what the vocabulary says of it, if anything. `doc_freq` is that of what was typed.
select a.doc, a.part, a.term, a.freq, a.term as typed, 1e0 as share, v.doc_freq, v.bowsql_term, v.idf, v.included
from {{ given }} a
left join {{ vocabulary }} v on v.term = a.term{{ and_same_part('v.bowsql_part', 'a.part') }}
