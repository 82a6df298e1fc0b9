-- One row is an index or constraint of the user's that dropping these columns would take along.
select cast(a.attname as text) as column_name, pg_describe_object(d.classid, d.objid, 0) as object
from pg_attribute a
join pg_depend d on d.refclassid = cast('pg_class' as regclass) and d.refobjid = a.attrelid and d.refobjsubid = a.attnum
where a.attrelid = to_regclass({{ relation | literal }})
    and a.attname in ({{ columns | map('literal') | join(', ') }})
    and d.classid in (cast('pg_class' as regclass), cast('pg_constraint' as regclass))
    and not exists (select from pg_constraint where oid = d.objid and contype = 'n')
    and strpos(pg_describe_object(d.classid, d.objid, 0), {{ own_prefix | literal }}) = 0
