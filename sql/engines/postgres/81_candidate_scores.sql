-- One row is a candidate pair with its cosine: the same self-join, asked only about the pairs that the kernel named.
-- Each document's terms are packed in order, and `width_bucket` finds a term among the other document's by halving.
-- PostgreSQL does that in about half the time of a hash join on millions of weights.
{% macro packed(rows) %}
    select bowsql_doc as doc, array_agg(bowsql_term) as terms, array_agg(freq_norm) as weights
    from (
        select bowsql_doc, bowsql_term, freq_norm from {{ rows }} r
        where freq_norm <> 0 and bowsql_doc in (select unnest(array[adoc, bdoc]) from {{ candidates }} c)
        order by bowsql_doc, bowsql_term
    ) sorted
    group by bowsql_doc
{% endmacro %}
with firsts as materialized (
{{ packed(left) }}
),

seconds as (
{{ 'select * from firsts' if left == right else packed(right) }}
)

select {{ 'greatest(adoc, bdoc) as adoc, least(adoc, bdoc) as bdoc' if one_set else 'adoc, bdoc' }}, scored.similarity
from {{ candidates }} c
join firsts f on f.doc = c.adoc
join seconds s on s.doc = c.bdoc
cross join lateral (
    select {{ cosine('a', 'b') }} as similarity
    from (select unnest(f.terms) as term, unnest(f.weights) as freq_norm) a
    join lateral (
        select s.terms[width_bucket(a.term, s.terms)] as term, s.weights[width_bucket(a.term, s.terms)] as freq_norm
    ) b on b.term = a.term
) scored
where scored.similarity >= {{ floor | literal }}
