-- One row is an occurrence of a unit (a word or a phrase) or of a run of adjacent units, padded with 0.
-- A stop word or a sentence end has no unit, and so breaks a run.
{% set places = range(1, settings.ngrams + 1) | list %}
with runs as (
    select doc, part, unit as unit_1{% for place in places[1:] %}, lead(unit, {{ place - 1 }}) over in_order as unit_{{ place }}{% endfor %}

    from {{ tokens }} t
    window in_order as (partition by doc order by place)
)

{% for size in places %}
select doc{{ and_part() }}{% for place in places %}, {{ 'unit_' ~ place if place <= size else '0' }} as unit_{{ place }}{% endfor %}

from runs
where {% for place in places[:size] %}unit_{{ place }} is not null{{ '' if loop.last else ' and ' }}{% endfor %}

{{ '' if loop.last else 'union all' }}
{% endfor %}
