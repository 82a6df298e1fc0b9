-- The one row is a text with its commonest HTML entities decoded. Any other entity makes the call fail.
{% set ns = namespace(body='body') %}
{% for pattern, by in entities %}
    {% set ns.body = replace_matches(ns.body, pattern, by) %}
{% endfor %}
select part, body
from (select part, {{ ns.body }} as body from {{ texts }} t) decoded
-- A cast is the one way in which an expression can fail with a message on every engine.
where case when {{ fits('body', '&#?[0-9A-Za-z]+;') }}
    then cast('bowsql: decode the HTML entities of this text first: ' || left(body, 40) as integer) = 0 else true end
