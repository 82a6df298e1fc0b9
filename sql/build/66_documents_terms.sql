-- One row is a term of a document: its count, whether pruning kept it, and its weight in the unit-length vector.
select
    d.id,
    f.term,
    c.freq,
    f.idf is not null as freq_incl,
    {{ count_factor(settings.weighting, 'c.freq', 'd.relative_length') }} * f.idf / case when d.norm > 0 then d.norm else 1 end as freq_norm,
    c.doc as bowsql_doc,
    f.bowsql_term,
    c.form as bowsql_form
from {{ parted_counts }} c
join {{ bowsql_forms }} f on f.form = c.form{{ and_same_part('f.part', 'c.part') }}
join {{ bowsql_documents }} d on d.doc = c.doc
