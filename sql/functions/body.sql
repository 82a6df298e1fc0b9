{# A function's one SELECT: its steps, and then its answer. #}
with {% for name, select in steps %}{{ name }} as (
{{ select }}
){{ '' if loop.last else ',\n\n' }}{% endfor %}


select * from (
{{ answer }}
) answer
