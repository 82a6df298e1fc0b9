-- One row is a document and a label (or the target), with the intercept plus the sum of freq_norm * weight.
-- Every prediction comes from this join.
with products as (
    select a.id, m.bowsql_output, sum(t.freq_norm * m.weight) as from_terms
    from {{ asked }} a
    join {{ vectors }} t on t.id = a.id
    join {{ model_terms }} m on m.term = t.term{{ and_same_part('m.bowsql_part', 'a.part') }}
    group by a.id, m.bowsql_output
),

totals as (
    select
        a.id, l.bowsql_output, l.label, l.intercept, l.lowest, l.highest, p.from_terms,
        l.intercept + coalesce(p.from_terms, 0) as total
    from {{ asked }} a
    join {{ model_labels }} l on l.bowsql_part = a.part
    left join products p on p.id = a.id and p.bowsql_output = l.bowsql_output
    where a.has_terms
),

ranked as (
    select
        t.*,
        row_number() over (partition by id order by {{ rounded('total') }} desc, bowsql_output) as place,
        -- The floor keeps exp from underflowing, which PostgreSQL takes for an error.
        exp(greatest(total - max(total) over (partition by id), -100)) as odds,
        count(from_terms) over (partition by id) > 0 as has_evidence
    from totals t
)

select
    id, bowsql_output, label, intercept, place, has_evidence,
    {% if by_label %}
    label as prediction, {{ rounded('odds / sum(odds) over (partition by id)') }} as score
    {% else %}
    greatest(lowest, least(highest, total)) as prediction, total as score
    {% endif %}
from ranked
