-- One row is a term that a new text shares with the corpus, weighted by the corpus's statistics alone.
-- A word that the corpus lacks counts as if one document held it: it matches nothing, but lengthens the vector.
with included as (
    select
        c.doc, p.part, c.freq, v.bowsql_term, v.doc_freq,
        coalesce(v.idf, {{ term_factor(settings.weighting, 'p.documents', '1') }}) as idf
    from {{ counts }} c
    join {{ forms }} f on f.form = c.form
    join {{ roster }} r on r.doc = c.doc
    join {{ bowsql_parts }} p on p.part = r.part
    left join {{ vocabulary }} v on v.term = f.term{{ and_same_part('v.bowsql_part', 'p.part') }}
    where v.included is null or v.included
),

weighted as (
    select
        i.*,
        {{ count_factor(settings.weighting, 'i.freq', 'sum(i.freq) over (partition by i.doc) / m.mean_length') }} * i.idf as weight
    from included i
    {% if settings.weighting == 'bm25' %}
    join (select part, nullif(avg({{ double('length') }}), 0) as mean_length from {{ bowsql_documents }} group by part) m on m.part = i.part
    {% endif %}
)

select doc as bowsql_doc, bowsql_term, part, freq, doc_freq, weight / case when norm > 0 then norm else 1 end as freq_norm
from (select w.*, sqrt(sum(weight * weight) over (partition by doc)) as norm from weighted w) normed
where bowsql_term is not null
