-- One row is a pair, seen from either side, and one of the heaviest words that only `doc` has.
with sides as (
    select adoc as doc, bdoc as other from {{ pairs }} p
    union all
    select bdoc, adoc from {{ pairs }} p
),

ranked as (
    select
        s.doc, s.other, v.word,
        row_number() over (
            partition by s.doc, s.other order by {{ rounded('a.freq_norm') }} desc, v.doc_freq desc, {{ bytewise('v.term') }}
        ) as place
    from sides s
    join {{ documents_terms }} a on a.bowsql_doc = s.doc
    join {{ vocabulary }} v on v.bowsql_term = a.bowsql_term
    left join {{ documents_terms }} b on {{ doc_and_term('b.bowsql_doc', 'b.bowsql_term') }} = {{ doc_and_term('s.other', 'a.bowsql_term') }}
    where a.freq_norm > 0 and b.bowsql_doc is null
)

select doc, other, word from ranked where place <= {{ n }} order by place
