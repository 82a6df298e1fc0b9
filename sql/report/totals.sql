-- The one row is the partition: its value and its counts.
select i.part_value, i.indexed - m.documents as changed, m.*, v.*
from (select min({{ text('part_value') }}) as part_value, count(*) as indexed from {{ bowsql_documents }} d where part = {{ part }}) i
cross join (select count(*) as documents, {{ count_if('coalesce(norm, 0) = 0') }} as weightless from {{ members }} m) m
cross join (
    select count(*) as terms, {{ count_if('included') }} as included_terms
    from {{ vocabulary }} v
    where bowsql_part = {{ part }} and doc_freq > 0
) v
