-- One row is a statement that gives back a privilege on a view, once the view has been dropped and made again.
select format(
    'grant %s on %s to %s%s',
    privilege_type,
    {{ relation | literal }},
    case when grantee = 0 then 'public' else cast(cast(grantee as regrole) as text) end,
    case when is_grantable then ' with grant option' else '' end
) as statement
from pg_class, aclexplode(relacl)
where oid = to_regclass({{ relation | literal }})
