-- One row is a two-by-two table whose first cell holds more than chance would put there, with Dunning's G² as its score.
-- `hits` of `size` are in the first row, and `all_hits` of `population` in both.
{% macro cell(seen, row, column) -%}
    case when {{ seen }} > 0 then ({{ seen }}) * ln({{ double(seen) }} * population / ({{ double(row) }} * ({{ column }}))) else 0 end
{%- endmacro %}
select
    t.*,
    2 * (
        {{ cell('hits', 'size', 'all_hits') }}
        + {{ cell('size - hits', 'size', 'population - all_hits') }}
        + {{ cell('all_hits - hits', 'population - size', 'all_hits') }}
        + {{ cell('population - size - all_hits + hits', 'population - size', 'population - all_hits') }}
    ) as score
from {{ tallies }} t
where hits * population > size * all_hits
