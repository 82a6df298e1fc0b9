-- One row is a value that a kept column would lose something of: a day's time, or the last digits of a large integer.
{% set value = column | name %}
select {{ text(value) }} as value
from {{ rows }} r
{% if to == 'date' %}
where cast({{ value }} as timestamp) <> cast(cast({{ value }} as date) as timestamp)
{% else %}
where {{ value }} not between -9007199254740992 and 9007199254740992
{% endif %}
limit 1
