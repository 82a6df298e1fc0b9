-- The one row is the partition: its value and its counts.
select d.*, v.*
from (
    select
        min({{ text('part_value') }}) as part_value,
        count(*) as documents,
        {{ count_if('coalesce(norm, 0) = 0') }} as weightless
    from {{ bowsql_documents }} d
    where part = {{ part }}
) d
cross join (
    select count(*) as terms, {{ count_if('included') }} as included_terms from {{ vocabulary }} v where bowsql_part = {{ part }}
) v
