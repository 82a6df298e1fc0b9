-- One row is a term of a text, with its count. A word that the corpus has not seen takes the longest ending that leads
-- to a term; with none, it stands for itself. A symbol that it has not seen is left out.
with looked_up as (
    select s.part, s.word, s.freq, w.term
    from {{ spellings }} s
    left join {{ vocabulary_words }} w on w.word = s.word{{ and_same_part('w.bowsql_part', 's.part') }}
),

tried as (
    select l.part, l.word, left(l.word, length(l.word) - length(e.ending)) || e.replacement as stem, e.ending, e.words
    from looked_up l
    join {{ bowsql_endings }} e on e.part = l.part and right(l.word, length(e.ending)) = e.ending and l.word <> e.ending
    where l.term is null
),

guessed as (
    select t.word, {{ first_by('v.term', '-length(t.ending), -t.words, v.term') }} as term
    from tried t
    {% if has_synonyms %}
    left join {{ bowsql_synonyms }} y on y.stems = t.stem
    {% endif %}
    join {{ vocabulary }} v on v.term = {{ 'coalesce(y.term, t.stem)' if has_synonyms else 't.stem' }}{{ and_same_part('v.bowsql_part', 't.part') }}
    group by t.word
)

select 0 as doc, part, term, cast(sum(freq) as integer) as freq, term as typed, cast(null as bigint) as doc_freq
from (
    select l.part, coalesce(l.term, g.term, l.word) as term, l.freq
    from looked_up l
    left join guessed g on g.word = l.word
    where l.term is not null or not {{ fits('l.word', picture) }}
) resolved
group by part, term
