-- One row is a word or, in place of its words, a phrase that has a synonym. The longest at a place is tried,
-- and it wins unless it starts inside an earlier one.
{% set sizes = range(longest_synonym, 1, -1) | list %}
with runs as (
    select
        t.*,
        {% for size in sizes %}
        stem{% for ahead in range(1, size) %} || ' ' || lead(stem, {{ ahead }}) over in_order{% endfor %} as stems_{{ size }},
        {% endfor %}
        row_number() over in_order as number
    from {{ tokens }} t
    window in_order as (partition by doc order by place)
),

matched as (
    select
        r.doc, r.part, r.place, r.number, r.piece, r.word, r.stem, r.term, r.unit,
        {% for column in ('stems', 'term', 'unit', 'size') %}
        coalesce({% for size in sizes %}y{{ size }}.{{ column }}, {% endfor %}null) as phrase_{{ column }}{{ '' if loop.last else ',' }}
        {% endfor %}
    from runs r
    {% for size in sizes %}
    left join {{ bowsql_synonyms }} y{{ size }} on y{{ size }}.stems = r.stems_{{ size }}
    {% endfor %}
),

{% set before %}(partition by doc order by place rows between {{ longest_synonym }} preceding and 1 preceding){% endset %}
judged as (
    select m.*, phrase_size is not null and number >= coalesce(max(number + phrase_size) over {{ before }}, 0) as wins
    from matched m
)

select
    doc, part, place, piece,
    {% for column, replacement in [('word', 'stems'), ('stem', 'stems'), ('term', 'term'), ('unit', 'unit')] %}
    case when wins then phrase_{{ replacement }} else {{ column }} end as {{ column }}{{ '' if loop.last else ',' }}
    {% endfor %}
from (select j.*, max(case when wins then number + phrase_size end) over {{ before }} as free_from from judged j) covered
where free_from is null or number >= free_from
