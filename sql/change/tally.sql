-- The one row sizes up a change, and says whether the new documents' ids all follow the stored ones.
select d.*, p.*
from (
    select
        {{ count_if('arrives') }} as arrivals, {{ count_if('departs') }} as departures, {{ count_if('is_retitled') }} as retitled,
        {{ count_if('old_doc is null and id < (select max(id) from ' ~ bowsql_documents ~ ' i)') }} as out_of_order
    from {{ differences }} d
) d
cross join (
    select count(*) as parts, {{ count_if('is_due') }} as due_parts, {{ count_if('is_touched and not is_due') }} as standing_parts
    from {{ parts }} p
) p
