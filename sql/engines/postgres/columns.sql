-- One row is a column of a table or view, with its type and any collation of its own.
select
    cast(a.attname as text) as name,
    format_type(a.atttypid, a.atttypmod)
        || case when a.attcollation <> t.typcollation then ' collate ' || cast(cast(a.attcollation as regcollation) as text) else '' end as type
from pg_attribute a
join pg_type t on t.oid = a.atttypid
where a.attrelid = to_regclass({{ relation | literal }}) and a.attnum > 0 and not a.attisdropped
order by a.attnum
