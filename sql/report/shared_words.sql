-- One row is a pair and one of the words that count most in its cosine; the closest pair first.
with parts as (
    select p.adoc, p.bdoc, p.similarity, a.bowsql_term, a.freq_norm * b.freq_norm as contribution
    from {{ pairs }} p
    join {{ documents_terms }} a on a.bowsql_doc = p.adoc
    join {{ documents_terms }} b on {{ doc_and_term('b.bowsql_doc', 'b.bowsql_term') }} = {{ doc_and_term('p.bdoc', 'a.bowsql_term') }}
    where b.freq_norm > 0
),

ranked as (
    select
        p.*, v.word,
        row_number() over (
            partition by p.adoc, p.bdoc order by {{ rounded('p.contribution') }} desc, v.doc_freq desc, {{ bytewise('v.term') }}
        ) as place
    from parts p
    join {{ vocabulary }} v on v.bowsql_term = p.bowsql_term
)

select r.adoc, r.bdoc, r.similarity, r.word, r.contribution
from ranked r
join {{ members }} a on a.doc = r.adoc
join {{ members }} b on b.doc = r.bdoc
where r.place <= {{ n }}
order by r.similarity desc, b.id, a.id, r.place
