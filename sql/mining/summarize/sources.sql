-- One row is a document that sentences are taken from. Where tags will be dropped, those that end a block become blank lines.
{% set blocks = '(?i)</?(p|br|div|li|tr|h[1-6]|title|blockquote)([ \t\r\n/][^<>]*)?>' %}
select d.id, {{ replace_matches('d.body', blocks, '\n\n') if settings.strip_html else 'd.body' }} as body
from {{ documents }} d
where d.id in ({{ ids | map('literal') | join(', ') }})
