-- The one row says whether a view is defined like its draft. It is missing if there is no such view.
select pg_get_viewdef(v.oid) = pg_get_viewdef(d.oid) and coalesce(v.reloptions, '{}') @> coalesce(d.reloptions, '{}') as is_same
from pg_class v, pg_class d
where v.oid = to_regclass({{ view | literal }}) and d.oid = to_regclass({{ draft | literal }})
