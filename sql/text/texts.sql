-- One row is a text that has to be read.
{% set ns = namespace(body='d.body') %}
{% if settings.strip_html %}
    {% for pattern, by in [
        ('(?is)<!--.*?-->', ''),
        ('(?is)<script.*?</script>', ' '),
        ('(?is)<style.*?</style>', ' '),
        ('(?i)</?(a|b|i|u|em|strong|span|mark|font|wbr)([ \t\r\n][^<>]*)?>', ''),
        ('<[/!?]?[A-Za-z][^<>]*>', ' '),
    ] %}
        {% set ns.body = replace_matches(ns.body, pattern, by) %}
    {% endfor %}
{% endif %}
select n.doc, n.part, {{ ns.body }} as body
from {{ documents }} d
join {{ numbered }} n on n.id = d.id
