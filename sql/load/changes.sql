-- The one row counts how the incoming documents differ from the stored ones. Ids meet as text, as their type may change.
with compared as (
    select
        {{ text('d.id') }} as stored_id,
        d.id is null as is_new,
        i.id is null as is_absent,
        d.id is not null and i.id is not null and (
            d.body is distinct from i.body
            {% for column, is_number in compared %}
                {% set old, new = 'd.' ~ column | name, 'i.' ~ column | name %}
            or {{ old if is_number else text(old) }} is distinct from {{ new if is_number else text(new) }}
            {% endfor %}
        ) as is_changed
    from {{ conformed }} i
    full join {{ documents }} d on {{ text('d.id') }} = {{ text('i.id') }}
)

select
    {{ count_if('is_new') }} as added,
    {{ count_if('is_changed') }} as changed,
    {{ count_if('is_absent') }} as absent,
    min(case when is_changed or is_absent then stored_id end) as example
from compared
