-- One row is a copy in an affected group that keeps its representative.
select d.doc, r.doc as representative, g.similarity, g.extra_words, g.missing_words
from {{ duplicates }} g
join {{ affected }} a on a.group_id = g.group_id
join {{ bowsql_documents }} d on d.id = g.id
join {{ bowsql_documents }} r on r.id = g.group_id
where g.id <> g.group_id
{% if void %}
    and not exists (select 1 from {{ void }} v where v.id = g.id)
{% endif %}
{% if departed %}
    and not exists (select 1 from {{ departed }} v where v.id = g.group_id)
{% endif %}
