-- One row is a weight of a unit vector by subject: the words, then the subjects as further terms with numbers below 0.
-- A document with no coordinates is all words.
select
    w.bowsql_doc, w.bowsql_term,
    w.freq_norm * case when c.bowsql_doc is null then 1 else sqrt({{ double(words_share) }}) end as freq_norm
from {{ weights }} w
left join (select bowsql_doc from {{ coordinates }} c where bowsql_subject % {{ most_subjects }} = 1) c on c.bowsql_doc = w.bowsql_doc
where w.freq_norm > 0
union all
select bowsql_doc, -bowsql_subject, weight * sqrt(1 - {{ double(words_share) }}) from {{ coordinates }} c
