-- One row is a match with its lead over the next best document. A text with no match has one row with a null id.
with ranked as (
    select
        s.adoc, d.id, d.title, s.similarity,
        cast(row_number() over best_first as integer) as rank,
        s.similarity - coalesce(lead(s.similarity) over best_first, 0) as margin
        {% if mutual %}
        , row_number() over (partition by s.bdoc order by s.similarity desc, s.adoc) as rank_from_corpus
        {% endif %}
    from {{ scores }} s
    join {{ bowsql_documents }} d on d.doc = s.bdoc
    {% if exclude_self %}
    join {{ numbered }} q on q.doc = s.adoc and {{ text('q.id') }} <> {{ text('d.id') }}
    {% endif %}
    window best_first as (partition by s.adoc order by s.similarity desc, d.id)
),

kept as (
    select * from ranked
    where similarity >= {{ min_similarity | literal }}
    {% if mutual %}
        and rank = 1 and rank_from_corpus = 1
    {% elif top_k %}
        and rank <= {{ top_k }}
    {% endif %}
)

select q.id as source_id, k.id, k.rank, k.similarity, {{ rounded('k.margin') }} as margin, q.title as source_title, k.title
from {{ numbered }} q
left join kept k on k.adoc = q.doc
