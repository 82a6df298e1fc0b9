-- One row is an occurrence of a term or of a run of adjacent terms. A stop word or sentence end is null, and so breaks a run.
with runs as (
    select
        doc, term as term_1, shown as shown_1
        {% for size in range(2, settings.ngrams + 1) %}
            {% for column in ('term', 'shown') %}
        , {{ column }}{% for ahead in range(1, size) %} || ' ' || lead({{ column }}, {{ ahead }}) over in_order{% endfor %} as {{ column }}_{{ size }}
            {% endfor %}
        {% endfor %}
    from {{ tokens }} t
    window in_order as (partition by doc order by place)
)

{% for size in range(1, settings.ngrams + 1) %}
select doc, shown_{{ size }} as spelling, term_{{ size }} as term from runs where term_{{ size }} is not null
{{ '' if loop.last else 'union all' }}
{% endfor %}
