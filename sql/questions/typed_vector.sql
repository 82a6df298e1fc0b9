-- One row is a term of one typed text, with its weight in the unit-length vector. A term that the corpus lacks counts
-- as if one document held it: it matches nothing, and makes the vector longer.
with terms as (
    select
        a.doc, a.term, a.freq, a.bowsql_term,
        coalesce(a.idf, {{ term_factor(settings.weighting, 'p.weighed_documents', '1') }}) as idf,
        sum(a.freq) over () / p.mean_length as relative_length
    from {{ asked }} a
    join {{ bowsql_parts }} p on p.part = a.part
    where coalesce(a.included, true)
),

weighted as (
    select doc, term, bowsql_term, {{ count_factor(settings.weighting, 'freq', 'relative_length') }} * idf as weight from terms
)

select doc as id, doc as bowsql_doc, term, bowsql_term, coalesce(weight / nullif(sqrt(sum(weight * weight) over ()), 0), 0) as freq_norm
from weighted
