-- One row is a word of a text, with its count and its term. A word that the corpus has not seen takes the longest ending
-- that leads to a term; with none, it stands for itself. A symbol that it has not seen is left out.
{% set stem = 'left(s.word, length(s.word) - length(e.ending)) || e.replacement' %}
select distinct on (s.word)
    0 as doc, s.part, coalesce(v.term, s.word) as term, s.freq, s.word as typed, 1e0 as share,
    v.doc_freq, v.bowsql_term, v.idf, v.included
from {{ spellings }} s
left join {{ vocabulary_words }} w on w.word = s.word{{ and_same_part('w.bowsql_part', 's.part') }}
left join {{ bowsql_endings }} e on w.term is null and e.part = s.part and right(s.word, length(e.ending)) = e.ending and s.word <> e.ending
{% if has_synonyms %}
left join {{ bowsql_synonyms }} y on y.stems = {{ stem }}
{% endif %}
left join {{ vocabulary }} v on v.term = coalesce(w.term, {{ 'y.term, ' if has_synonyms else '' }}{{ stem }}){{ and_same_part('v.bowsql_part', 's.part') }}
where w.term is not null or not {{ fits('s.word', picture) }}
order by s.word, v.term is null, length(e.ending) desc, e.words desc, v.term
