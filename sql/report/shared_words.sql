-- One row is a pair and one of the words that count most in its cosine; the closest pair first.
with parts as (
    select p.adoc, p.bdoc, p.similarity, a.bowsql_term, a.freq_norm * b.freq_norm as contribution
    from {{ pairs }} p
    join {{ documents_terms }} a on a.bowsql_doc = p.adoc
    -- As one number, no planner can join on the term alone first.
    join {{ documents_terms }} b on {{ doc_and_term('b.bowsql_doc', 'b.bowsql_term') }} = {{ doc_and_term('p.bdoc', 'a.bowsql_term') }}
    where b.freq_norm > 0
),

ranked as (
    select
        adoc, bdoc, similarity, bowsql_term, contribution,
        row_number() over (partition by adoc, bdoc order by {{ rounded('contribution') }} desc, bowsql_term) as place
    from parts
)

select r.adoc, r.bdoc, r.similarity, v.word, r.contribution
from ranked r
join {{ vocabulary }} v on v.bowsql_term = r.bowsql_term
where r.place <= {{ n }}
order by r.similarity desc, r.bdoc, r.adoc, r.place
