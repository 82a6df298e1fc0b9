-- One row is a distinct run of units, spelled out as words and as a term.
{% set places = range(1, settings.ngrams + 1) | list %}
with spelled as (
    select unit, word, shown, term from {{ units }} u where unit is not null
    {% if has_phrases %}
    union all
    select unit, stems, word, term from {{ bowsql_synonyms }} y where size > 1
    {% endif %}
)

select
    {{ 'n.part' if settings.partition_by else '0' }} as part, {{ unit_columns() }}
    {% for column in ('word', 'shown', 'term') %}
    , concat_ws(' '{% for place in places %}, u{{ place }}.{{ column }}{% endfor %}) as {{ column }}
    {% endfor %}
from (select distinct {{ unit_columns() }}{{ and_part() }} from {{ ngrams }} n) n
{% for place in places %}
left join spelled u{{ place }} on u{{ place }}.unit = n.unit_{{ place }}
{% endfor %}
