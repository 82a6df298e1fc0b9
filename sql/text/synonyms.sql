-- One row is a word of the lexicon. One that has a synonym counts, and is shown, as that.
select
    l.part, l.word, coalesce(y.word, l.shown) as shown, l.stem,
    case when l.term is not null then coalesce(y.term, l.term) end as term
from {{ lexicon }} l
left join {{ bowsql_synonyms }} y on y.stems = l.stem
