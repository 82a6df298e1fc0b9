-- One row is a term of a text. A lone character of a script that is counted in pairs stands for every pair that holds it,
-- and those are as common as the character is. Most of its occurrences are in two pairs.
with own as (
    select a.*, {{ fits('term', lone_character) }} as is_lone from {{ asked }} a
),

halves as (
    select v.bowsql_part, v.term, v.doc_freq, v.bowsql_term, v.idf, v.included, substr(v.term, h.place, 1) as half
    from {{ vocabulary }} v
    cross join (values (1), (2)) as h (place)
    where length(v.term) <= 2
)

select doc, part, term, freq, typed, share, doc_freq, bowsql_term, idf, included from own where not is_lone
union all
select
    a.doc, a.part, h.term, a.freq, a.typed, 0.5e0,
    cast(ceil(sum(h.doc_freq) over (partition by a.doc, a.term) / 2e0) as bigint), h.bowsql_term, h.idf, h.included
from own a
join halves h on h.half = a.term and h.bowsql_part = a.part
where a.is_lone
