-- One row is a statement that takes back what default privileges gave on a new table or view: from everyone if this
-- transaction has read a table under row-level security, through whatever views; else from those who may not read `documents`.
with guarded as (
    select from pg_locks l join pg_class c on c.oid = l.relation where l.pid = pg_backend_pid() and c.relrowsecurity
),
documents as (
    select oid, relrowsecurity from pg_class where oid = to_regclass({{ documents | literal }})
)
select distinct format(
    'revoke all on %s from %s',
    cast(c.oid as regclass),
    case when grantee = 0 then 'public' else cast(cast(grantee as regrole) as text) end
) as statement
from pg_class c
cross join aclexplode(c.relacl) granted
left join documents d on true
where c.oid in ({{ created | join(', ') }})
    and grantee <> c.relowner
    and (exists (select from guarded) or d.relrowsecurity or not case
        when grantee = 0 then has_table_privilege('public', d.oid, 'select')
        else has_table_privilege(grantee, d.oid, 'select')
    end)
