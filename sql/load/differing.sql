-- One row is a document that the source and the corpus disagree on. If the ids' type changes, they meet as text.
{% set old_id, new_id = ('d.id', 'i.id') if same_id_type else (text('d.id'), text('i.id')) %}
with compared as (
    select
        coalesce({{ new_id }}, {{ old_id }}) as id,
        d.id is null as is_new,
        i.id is null as is_absent,
        d.id is not null and i.id is not null as is_known,
        {% for column, is_number in compared %}
            {% set old, new = 'd.' ~ column | name, 'i.' ~ column | name %}
        {{ old if is_number else text(old) }} is distinct from {{ new if is_number else text(new) }} or
        {% endfor %}
        false as differs,
        {{ text('d.' ~ partition | name) ~ ' <> ' ~ text('i.' ~ partition | name) if partition else 'false' }} as is_moved
    from {{ conformed }} i
    {{ 'full' if is_whole else 'left' }} join {{ documents }} d on {{ old_id }} = {{ new_id }}
)

select id, is_new, is_absent, is_known and differs as is_changed, is_known and coalesce(is_moved, false) as is_moved
from compared
where not is_known or differs
