-- One row is a form: one way of writing a term. From here on, numbers stand for forms and terms.
select
    l.*,
    cast(row_number() over (order by term{{ and_part() }}, length(shown), shown) - 1 as integer) as form,
    cast(dense_rank() over (order by term{{ and_part() }}) - 1 as integer) as term_number
from {{ lexicon }} l
where term is not null
