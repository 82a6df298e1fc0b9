-- One row is an id that is missing or repeated, with a hint at where; missing ones come first.
select id, count(*) as copies, {{ 'min(bowsql_row)' if has_positions else 'null' }} as first_row
from {{ rows }} r
group by id
having count(*) > 1 or id is null
order by id nulls first
limit 1
