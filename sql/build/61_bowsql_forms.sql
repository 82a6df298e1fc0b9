-- One row is a form in a partition, with what the vocabulary says of its term. A pruned term has no idf.
select u.part, u.form, u.word, u.term, v.bowsql_term, v.doc_freq, case when v.included then v.idf end as idf
from {{ usage }} u
join {{ vocabulary }} v on v.term = u.term{{ and_same_part('v.bowsql_part', 'u.part') }}
