-- One row is a word of one text, in order, with what became of it and why; then its n-grams.
with items as (
    select 0 as section, place, piece, word, stem, term from {{ tokens }} t where word <> '.'
    {% if settings.ngrams > 1 %}
    union all
    select distinct 1, 0, null, shown, term, term from {{ lexicon }} n
    where unit_2 <> 0
    {% endif %}
)

select
    i.piece as text,
    i.word,
    i.term,
    case
        when i.term is null then 'stop word'
        when i.section = 1 then 'n-gram'
        when i.word like '% %' then 'phrase with a synonym'
        when i.term <> i.stem then 'synonym'
        {% if settings.keep_words %}
        when i.word in ({{ settings.keep_words | map('literal') | join(', ') }}) then 'kept as typed'
        {% endif %}
        when i.stem <> i.word then {{ "'lemma'" if settings.stemmer == 'lemma' else "'stemmed'" }}
        else 'unchanged'
    end as reason
    {% if part is not none %}
    , v.doc_freq,
    case
        when i.term is null then null
        when v.term is null then 'not in the corpus'
        when v.included then 'included'
        when not ({{ within('v.doc_freq', 'p.weighed_documents', min_df, none) }}) then 'pruned by --min-df'
        when not ({{ within('v.doc_freq', 'p.weighed_documents', none, max_df) }}) then 'pruned by --max-df'
        else 'pruned by --max-terms'
    end as in_corpus
from items i
left join {{ vocabulary }} v on v.term = i.term and v.bowsql_part = {{ part }}
left join {{ bowsql_parts }} p on p.part = v.bowsql_part
    {% else %}
from items i
    {% endif %}
order by i.section, i.place, i.word
