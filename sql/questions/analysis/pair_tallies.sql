-- One row is two terms that are adjacent in several documents, beside all pairs with the same first or second term.
-- A document counts once for each pair, so that one text that repeats itself makes no phrase.
with pairs as (
    select aterm, bterm, count(distinct doc) as hits from {{ adjacent }} a group by aterm, bterm
)

select p.aterm, p.bterm, p.hits, a.size, b.all_hits, n.population
from pairs p
join (select aterm, {{ total('hits') }} as size from pairs group by aterm) a on a.aterm = p.aterm
join (select bterm, {{ total('hits') }} as all_hits from pairs group by bterm) b on b.bterm = p.bterm
cross join (select {{ total('hits') }} as population from pairs) n
where p.hits > 1
