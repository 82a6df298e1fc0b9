-- One row is a held-out document whose value is no longer the one that it was judged by.
{% set number = 'case when ' ~ is_plain_number('trim(v.value)') ~ ' then ' ~ double('trim(v.value)') ~ ' end' %}
select h.id
from {{ model_held_out }} h
join {{ values }} v on v.id = h.id
where {{ text('h.actual') ~ ' is distinct from v.value' if by_label else 'h.actual is distinct from ' ~ number }}
