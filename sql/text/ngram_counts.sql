-- One row is a term of a document, as in build/50_counts, where terms are runs of words.
select n.doc, f.term_number, min(f.form) as form, cast(count(*) as integer) as freq
from {{ ngrams }} n
join {{ forms }} f using ({{ unit_columns() }}{{ and_part() }})
group by n.doc, f.term_number
order by n.doc
