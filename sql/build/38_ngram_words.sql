-- One row is a distinct run of units, spelled out as words and as a term.
{% set places = range(1, settings.ngrams + 1) | list %}
with units as (
    select unit, shown, term from {{ lexicon }} l where unit is not null
    {% if longest_synonym > 1 %}
    union all
    select unit, word, term from {{ bowsql_synonyms }} where size > 1
    {% endif %}
)

select
    n.*,
    concat_ws(' '{% for place in places %}, u{{ place }}.shown{% endfor %}) as word,
    concat_ws(' '{% for place in places %}, u{{ place }}.term{% endfor %}) as term
from (select distinct {{ units() }} from {{ ngrams }} n) n
{% for place in places %}
left join units u{{ place }} on u{{ place }}.unit = n.unit_{{ place }}
{% endfor %}
