-- One row is a term of a document, as in build/50_counts, where terms are runs of words.
select min(n.doc) as doc, min(f.term_number) as term_number, min(f.form) as form, cast(count(*) as integer) as freq
from {{ ngrams }} n
join {{ forms }} f using ({{ unit_columns() }}{{ and_part() }})
group by {{ doc_and_term('n.doc', 'f.term_number') }}
order by 1
