-- One row is a word or, in place of its words, a phrase that has a synonym. The earliest and longest phrase wins.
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
        r.doc, r.place, r.number, r.piece,
        coalesce({% for size in sizes %}y{{ size }}.stems, {% endfor %}r.word) as word,
        coalesce({% for size in sizes %}y{{ size }}.stems, {% endfor %}r.stem) as stem,
        coalesce({% for size in sizes %}y{{ size }}.term, {% endfor %}r.term) as term,
        coalesce({% for size in sizes %}y{{ size }}.word, {% endfor %}r.shown) as shown,
        coalesce({% for size in sizes %}y{{ size }}.size, {% endfor %}1) as size
    from runs r
    {% for size in sizes %}
    left join {{ bowsql_synonyms }} y{{ size }} on y{{ size }}.stems = r.stems_{{ size }}
    {% endfor %}
)

select doc, place, piece, word, stem, term, shown
from (
    select
        m.*,
        max(number + size) over (partition by doc order by place rows between {{ longest_synonym }} preceding and 1 preceding) as free_from
    from matched m
) covered
where free_from is null or number >= free_from
