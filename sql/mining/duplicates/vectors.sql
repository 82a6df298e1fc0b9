-- One row is a weight in a document's fields laid end to end, so that the cosine of two documents is the mean of their
-- fields' cosines. Terms are numbered by block, so documents of different blocks never meet.
select
    f.bowsql_doc,
    cast(dense_rank() over (order by b.block, f.field, f.bowsql_term) - 1 as integer) as bowsql_term,
    f.freq_norm / sqrt({{ double(fields | length) }}) as freq_norm
from (
    {% for field in fields %}
    select bowsql_doc, {{ loop.index }} as field, bowsql_term, freq_norm from {{ field }} v where freq_norm > 0
    {{ '' if loop.last else 'union all' }}
    {% endfor %}
) f
join {{ blocks }} b on b.doc = f.bowsql_doc
