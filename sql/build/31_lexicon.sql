-- One row is a distinct word with the term that it counts as, and the word to show for it. A stop word has neither.
select
    s.word,
    s.stem,
    {% if in_order %}
    case when not s.is_stop then cast(row_number() over (order by s.word) as integer) end as unit,
    {% endif %}
    case when not s.is_stop then {{ 'coalesce(y.term, s.stem)' if longest_synonym else 's.stem' }} end as term,
    case when not s.is_stop then {{ 'coalesce(y.word, s.word)' if longest_synonym else 's.word' }} end as shown
from {{ stems }} s
{% if longest_synonym %}
left join {{ bowsql_synonyms }} y on y.stems = s.stem
{% endif %}
