-- One row is a candidate pair with its cosine: the same self-join, asked only about the pairs that the kernel named.
select {{ 'greatest(adoc, bdoc) as adoc, least(adoc, bdoc) as bdoc' if one_set else 'adoc, bdoc' }}, similarity
from (
    select a.bowsql_doc as adoc, b.bowsql_doc as bdoc, {{ cosine('a', 'b') }} as similarity
    from {{ candidates }} c
    join {{ left }} a on a.bowsql_doc = c.adoc
    join {{ right }} b on {{ doc_and_term('b.bowsql_doc', 'b.bowsql_term') }} = {{ doc_and_term('c.bdoc', 'a.bowsql_term') }}
    where b.freq_norm <> 0
    group by a.bowsql_doc, b.bowsql_doc
) scored
where similarity >= {{ floor | literal }}
