-- One row is a document frequency, or a band of them, with its terms and how many of those the bounds keep and remove.
with terms as (
    select
        v.doc_freq,
        {{ within('v.doc_freq', 'p.documents', min_df, max_df) if trying_bounds else 'v.included' }} as kept,
        {% if banded %}
        case when v.doc_freq > 32 then 32 + ceil(2 * ln({{ double('v.doc_freq') }} - 0.5e0) / ln(2e0)) else v.doc_freq end as band
        {% else %}
        v.doc_freq as band
        {% endif %}
    from {{ vocabulary }} v
    join {{ bowsql_parts }} p on p.part = v.bowsql_part
    {% if part is not none %}
    where p.part = {{ part }}
    {% endif %}
)

select
    min(doc_freq) as doc_freq,
    {{ 'max(doc_freq) as up_to,' if banded else '' }}
    count(*) as terms,
    {{ count_if('kept') }} as kept,
    {{ count_if('not kept') }} as removed
from terms
group by band
order by band
{{ first_rows(n) }}
