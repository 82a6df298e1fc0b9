-- One row shows that a column of lists has an item somewhere.
select 1 as found
from {{ rows }} r
where {{ text(column | name) }} not in ('[]', '{}')
limit 1
