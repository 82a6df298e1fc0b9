-- The one row says how much of the last build still holds, and how many forms it numbered.
select r.documents, r.null_bodies, u.unchanged, u.identical, f.last_form
from (select count(*) as documents, count(*) - count(digest) as null_bodies from {{ roster }}) r
cross join (select count(*) as unchanged, {{ count_if('same_labels') }} as identical from {{ unchanged }}) u
cross join (select coalesce(max(form), 0) as last_form from {{ bowsql_forms }}) f
