-- One row is one of the terms that rose or fell most: the rising ones first, and the steepest first of each.
-- `drift` orders them as Spearman's correlation does, between a document's time and whether it holds the term.
with held as (
    select t.bowsql_term, count(*) as documents, sum(d.place) as places
    from {{ documents_terms }} t
    join {{ dated }} d on d.doc = t.bowsql_doc
    group by t.bowsql_term
),

drifts as (
    select v.bowsql_term, v.term, v.word, h.places / sqrt({{ double('h.documents') }} * ({{ documents }} - h.documents)) as drift
    from held h
    join {{ vocabulary }} v on v.bowsql_term = h.bowsql_term
    -- A year rises and falls with the calendar.
    where v.included and h.places <> 0 and not {{ fits('v.term', '^(19|20)[0-9][0-9]$') }}
),

ranked as (
    select
        d.*,
        row_number() over (partition by drift > 0 order by {{ rounded('abs(drift)') }} desc, {{ bytewise('term') }}) as place
    from drifts d
)

select bowsql_term as item, row_number() over (order by drift < 0, place) as rank, word, bowsql_term, 1 as terms, drift > 0 as is_rising
from ranked
{% if n is not none %}
where place <= {{ n }}
{% endif %}
