-- One row is a document's weights, packed, for one run of the kernel: task i * blocks + j pairs blocks i and j.
-- Within one set only i >= j is run, and a block that meets itself is sent once.
{% macro packed(weights) %}
(select doc, doc % {{ blocks }} as block, collect_list(struct(term, weight)) as cells from (
{{ weights }}
) w group by doc) packed
lateral view explode(sequence(0, {{ blocks - 1 }})) as other
{% endmacro %}
select block * {{ blocks }} + other as task, true as is_left, doc, cells
from {{ packed(left) }}
where {{ 'true' if right else 'block >= other' }}
union all
select other * {{ blocks }} + block, false, doc, cells
from {{ packed(right or left) }}
where {{ 'true' if right else 'other > block' }}
