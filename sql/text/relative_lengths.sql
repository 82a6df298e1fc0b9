-- One row is a document, with the number of its included terms as a multiple of the mean. Only BM25 asks.
select l.doc, l.length / p.mean_length as relative_length
from (
    select c.doc, v.bowsql_part, {{ total('c.freq') }} as length
    from {{ counts }} c
    join {{ vocabulary }} v on v.bowsql_term = c.term_number
    where v.included
    group by c.doc, v.bowsql_part
) l
join {{ bowsql_parts }} p on p.part = l.bowsql_part
