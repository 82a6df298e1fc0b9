-- One row is a scored pair, with its documents going by their own numbers again.
select {{ 's.adoc' if new_left else 'a.doc' }} as adoc, b.doc as bdoc, s.similarity
from {{ scores }} s
{% if not new_left %}
join {{ places }} a on a.place = s.adoc
{% endif %}
join {{ places }} b on b.place = s.bdoc
