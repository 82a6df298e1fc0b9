-- One row is a term with its rank by count: the commonest, and then enough others to fill a logarithmic axis evenly.
with ranked as (
    select
        word, term_freq, included,
        row_number() over (order by term_freq desc, doc_freq desc, {{ bytewise('term') }}) as rank,
        count(*) over () as last
    from {{ terms }} v
)

select rank, term_freq, word, included
from ranked
where rank = last or floor(50 * ln({{ double('rank') }})) < floor(50 * ln({{ double('rank') }} + 1))
order by rank
