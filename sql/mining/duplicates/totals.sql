-- The one row counts the groups, and the members that were edited or deleted after they were indexed.
select
    {{ count_if('g.id = g.group_id') }} as group_count,
    {{ count_if('g.id = g.group_id and g.titles_differ') }} as flagged,
    {{ count_if(differs_from_indexed('d', 'b')) }} as stale
from {{ groups }} g
join {{ bowsql_documents }} b on b.id = g.id
left join {{ documents }} d on d.id = g.id
