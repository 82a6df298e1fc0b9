-- One row is a document that can have a copy, the most preferred first. Only documents of one block may be grouped.
{% set direction = 'asc nulls last' if lowest else 'desc nulls last' %}
with valued as (
    select b.doc, b.id, b.part, coalesce(b.norm, 0) > 0 as has_terms
        {% for column in same %}
        , d.{{ column | name }} as same_{{ loop.index }}
        {% endfor %}
        {% if kind == 'length' %}
        , b.length as preference
        {% elif kind == 'text' %}
        , nullif(trim({{ bytewise('d.' ~ prefer | name) }}), '') as preference
        {% elif kind == 'number' %}
        , case when lower({{ text('d.' ~ prefer | name) }}) <> 'nan' then d.{{ prefer | name }} end as preference
        {% elif kind %}
        , d.{{ prefer | name }} as preference
        {% endif %}
    from {{ bowsql_documents }} b
    {% if same or prefer %}
    left join {{ documents }} d on d.id = b.id
    {% endif %}
),

keyed as (
    select
        v.*,
        {% if kind == 'text' %}
        -- Text is read as numbers where most of it is numbers. A stray value that is added later counts as missing.
        2 * {{ count_if(is_plain_number('preference')) }} over (partition by part) <= count(preference) over (partition by part) as is_text,
        case when {{ is_plain_number('preference') }} then {{ double('preference') }} end as as_number,
        {% endif %}
        dense_rank() over (order by part{% for _ in same %}, same_{{ loop.index }}{% endfor %}) as block
    from valued v
)

select doc, cast(block as integer) as block, has_terms
from keyed k
where (has_terms{% if termless %} or doc in (select bowsql_doc from {{ termless }} t){% endif %})
{% if among %}
    and doc in (select doc from {{ among }} a)
{% endif %}
order by
    {% if kind == 'text' %}
    case when not is_text then as_number end {{ direction }},
    case when is_text then preference end {{ direction }},
    {% elif kind %}
    preference {{ direction }},
    {% endif %}
    id
