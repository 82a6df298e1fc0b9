-- One row is a copy in the groups of format 1, which did not say in which words it differs.
select d.doc, r.doc as representative, g.similarity, {{ text('null') }} as extra_words, {{ text('null') }} as missing_words
from {{ duplicates }} g
join {{ bowsql_documents }} d on d.id = g.id
join {{ bowsql_documents }} r on r.id = g.group_id
where g.id <> g.group_id
