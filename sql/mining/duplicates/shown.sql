-- One row is a member of a group. Groups whose titles differ come first, then the largest; each opens with its representative.
select
    g.group_id, g.id, d.title, g.similarity, g.group_size, g.titles_differ{{ ', d.part_value as ' ~ partition | name if partition else '' }},
    g.extra_words, g.missing_words
from {{ groups }} g
join {{ bowsql_documents }} d on d.id = g.id
order by g.titles_differ desc, g.group_size desc, g.group_id, g.id <> g.group_id, g.similarity desc, g.id
{{ first_rows(n) }}
