-- One row is a term of a document's value in an --also-similar column, weighted by that column's own statistics.
-- A value with no terms counts as one term, so it is similar only to an equal value.
with counted as (
    select c.doc, f.term_number as term, c.freq
    from {{ counts }} c
    join {{ forms }} f on f.form = c.form
    union all
    select r.doc, -cast(dense_rank() over (order by r.body) as integer), 1
    from {{ roster }} r
    where not exists (select 1 from {{ counts }} c where c.doc = r.doc)
),

weighted as (
    select
        c.doc,
        c.term,
        {{ count_factor('log-tfidf', 'c.freq', none) }}
            * {{ term_factor('log-tfidf', 'p.documents', 'count(*) over (partition by r.part, c.term)') }} as weight
    from counted c
    join {{ roster }} r on r.doc = c.doc
    join {{ bowsql_parts }} p on p.part = r.part
)

select
    doc as bowsql_doc,
    cast(term - min(term) over () as integer) as bowsql_term,
    weight / sqrt(sum(weight * weight) over (partition by doc)) as freq_norm
from weighted
