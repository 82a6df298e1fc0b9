-- One row is a segment of a text: an address or an emoji, which stays whole, or what lies between those, with spaces in
-- place of all that parts words. Control characters stand for the wholes' ends, decimal points and joiners.
{% set ns = namespace(body="translate(body, chr(1) || chr(2) || chr(3), '   ')", between='segment') %}
{% for pattern, by in rules.marking %}
    {% set ns.body = replace_matches(ns.body, pattern, by) %}
{% endfor %}
{% for pattern, by in rules.parting %}
    {% set ns.between = replace_matches(ns.between, pattern, by) %}
{% endfor %}
select
    part, place % 2 = 0 as is_whole,
    case when place % 2 = 0 then rtrim(rtrim(translate(segment, {{ ('\u200d' ~ rules.styles) | literal }}, chr(4)), '.,;:!?*'), '/') else {{ ns.between }} end as segment
from (
    select part, {{ each_numbered('segments', 'place', 'segment') }}
    from (
        select part, string_to_array({{ ns.body }}, chr(1)) as segments from {{ texts }} t
    ) marked
) listed
