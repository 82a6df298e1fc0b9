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
{% set texts %}
select r.doc, {{ ns.body }} as body
from {{ documents }} d
join {{ roster }} r on r.id = d.id
{% if reuse or ranges %}
where {{ 'not exists (select 1 from ' ~ unchanged ~ ' u where u.doc = r.doc)' if reuse else 'true' }}
{%- endif %}
{%- endset %}
{{ spread(texts, 'r.doc', ranges) if ranges else texts }}
