-- The one row measures a table: its rows, and for each column its bytes, its longest value and its most decimals.
select
    count(*) as total
    {% for column in columns %}
    {% set text = 'cast(r.' ~ column | name ~ ' as ' ~ text_type() ~ ')' %}
    , sum({{ size_of(text) }}) as bytes_{{ loop.index0 }}
    , max({{ size_of(text) }}) as longest_{{ loop.index0 }}
    , {{ "max(length(split_part(" ~ text ~ ", '.', 2)))" if column in decimals else 0 }} as decimals_{{ loop.index0 }}
    {% endfor %}
from {{ rows }} r
