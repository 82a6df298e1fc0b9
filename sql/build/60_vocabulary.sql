-- One row is a term, with its frequencies, its weight, whether the bounds keep it, and the word that most documents write it as.
with words as (
    {% if reuse or longest_synonym %}
    select part, term, word, sum(doc_freq) as doc_freq, sum(term_freq) as term_freq from {{ usage }} group by part, term, word
    {% else %}
    select part, term, word, doc_freq, term_freq from {{ usage }}
    {% endif %}
),

terms as (
    select
        part, term, {{ first_by('word', '-doc_freq, word') }} as word,
        {{ total('doc_freq') }} as doc_freq, {{ total('term_freq') }} as term_freq
    from words
    group by part, term
),

bounded as (
    select t.*, p.part_value, p.documents, {{ within('t.doc_freq', 'p.documents', min_df, max_df) }} as in_bounds
    from terms t
    join {{ bowsql_parts }} p on p.part = t.part
)

select
    term,
    doc_freq,
    term_freq,
    {{ term_factor(settings.weighting, 'documents', 'doc_freq') }} as idf,
    in_bounds
        {%- if settings.max_terms %} and row_number() over (partition by part, in_bounds order by term_freq desc, term) <= {{ settings.max_terms }}{% endif %} as included,
    word{{ then_partition('part_value') }},
    part as bowsql_part,
    cast(row_number() over (order by doc_freq desc, part, term) - 1 as integer) as bowsql_term
from bounded
