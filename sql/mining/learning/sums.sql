-- One row is a document and a label (or the target), with the intercept plus the sum of freq_norm * weight.
-- Every prediction comes from this join.
with products as (
    select t.bowsql_doc as doc, m.bowsql_output, sum(t.freq_norm * m.weight) as from_terms
    from {{ asked }} a
    join {{ documents_terms }} t on t.bowsql_doc = a.doc
    join {{ model_terms }} m on m.bowsql_term = t.bowsql_term
    group by t.bowsql_doc, m.bowsql_output
),

totals as (
    select
        a.doc, l.bowsql_output, l.label, l.intercept, {{ "" if by_label else "l.lowest, l.highest, " }}p.from_terms,
        l.intercept + coalesce(p.from_terms, 0) as total
    from {{ asked }} a
    join {{ model_labels }} l on l.bowsql_part = a.part
    left join products p on p.doc = a.doc and p.bowsql_output = l.bowsql_output
    where a.has_terms
){{ ',' if by_label else '' }}

{% if by_label %}
ranked as (
    select
        doc, bowsql_output, label, intercept, total,
        row_number() over (partition by doc order by {{ rounded('total') }} desc, bowsql_output) as place,
        -- The floor keeps exp from underflowing, which PostgreSQL takes for an error.
        exp(greatest(total - max(total) over (partition by doc), -100)) as odds,
        count(from_terms) over (partition by doc) > 0 as has_evidence
    from totals
)

select r.*, {{ rounded('odds / sum(odds) over (partition by doc)') }} as probability from ranked r
{% else %}
select
    doc, bowsql_output, label, intercept, total,
    greatest(lowest, least(highest, total)) as prediction,
    from_terms is not null as has_evidence
from totals
{% endif %}
