-- One row is a distinct word with the term that it counts as, and the word to show for it. A stop word has neither.
select
    s.word,
    s.stem,
    {% if longest_synonym %}
    case when not s.is_stop then coalesce(y.term, s.stem) end as term,
    case when not s.is_stop then coalesce(y.word, s.word) end as shown
from {{ stems }} s
left join {{ bowsql_synonyms }} y on y.stems = s.stem
    {% else %}
    case when not s.is_stop then s.stem end as term,
    case when not s.is_stop then s.word end as shown
from {{ stems }} s
    {% endif %}
