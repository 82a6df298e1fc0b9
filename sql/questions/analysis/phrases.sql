-- One row is a phrase, as it is most often written; the most surprising first.
with best as (
    select aterm, bterm, hits, score
    from {{ surprise }} s
    order by {{ rounded('score') }} desc, aterm, bterm
    {{ first_rows(n) }}
),

spellings as (
    select p.aterm, p.bterm, p.hits, p.score, a.shown || ' ' || b.shown as phrase, count(*) as uses
    from best p
    join {{ adjacent }} o on o.aterm = p.aterm and o.bterm = p.bterm
    join {{ lone_words }} a on a.spelling = o.aspelling
    join {{ lone_words }} b on b.spelling = o.bspelling
    group by p.aterm, p.bterm, p.hits, p.score, a.shown, b.shown
)

select {{ first_by('phrase', '-uses, ' ~ bytewise('phrase')) }} as phrase, hits as documents, score
from spellings
group by aterm, bterm, hits, score
order by {{ rounded('score') }} desc, aterm, bterm
