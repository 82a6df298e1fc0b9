-- One row is a way of writing a term. Numbers stand for both from here on; a term's shortest form has its lowest number.
select
    spellings.*,
    cast({{ last_form ~ ' + ' if last_form else '' }}row_number() over (order by term, length(word), word) as integer) as form,
    cast(dense_rank() over (order by term) as integer) as term_number
{% if in_order %}
from {{ ngram_words }} spellings
{% else %}
from (select word as spelling, shown as word, term from {{ lexicon }} l where term is not null) spellings
{% endif %}
