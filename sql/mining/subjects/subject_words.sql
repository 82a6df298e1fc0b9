-- One row is one of the heaviest words of a subject.
select bowsql_subject, word
from (
    select l.bowsql_subject, v.word, row_number() over (partition by l.bowsql_subject order by l.weight desc, v.term) as place
    from {{ bowsql_loadings }} l
    join {{ vocabulary }} v on v.bowsql_term = l.bowsql_term
    where v.bowsql_part = {{ part }} and v.doc_freq > 0 and l.weight > 0
) ranked
where place <= {{ words }}
order by bowsql_subject, place
