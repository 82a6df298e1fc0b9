-- One row is a pair, seen from either side, and one of the heaviest words that only `doc` has.
with sides as (
    select adoc as doc, bdoc as other from {{ pairs }} p
    union all
    select bdoc, adoc from {{ pairs }} p
),

ranked as (
    select
        s.doc, s.other, a.bowsql_term,
        row_number() over (partition by s.doc, s.other order by {{ rounded('a.freq_norm') }} desc, a.bowsql_term) as place
    from sides s
    join {{ documents_terms }} a on a.bowsql_doc = s.doc
    left join {{ documents_terms }} b on {{ doc_and_term('b.bowsql_doc', 'b.bowsql_term') }} = {{ doc_and_term('s.other', 'a.bowsql_term') }}
    where a.freq_norm > 0 and b.bowsql_doc is null
)

select r.doc, r.other, v.word
from ranked r
join {{ vocabulary }} v on v.bowsql_term = r.bowsql_term
where r.place <= {{ n }}
order by r.place
