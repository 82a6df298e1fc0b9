-- The one row is the corpus. It is stale when `documents` was edited by SQL after the last build.
select
    documents, empty_documents, terms, included_terms, pairs,
    {{ text(settings.pairs_kept | literal) }} as pairs_kept,
    cast({{ settings.top_k | literal }} as integer) as top_k,
    {{ double(settings.min_similarity | literal) }} as min_similarity,
    {{ text(settings.weighting | literal) }} as weighting,
    {{ text(settings.language | literal) }} as language,
    {{ text(settings.stemmer | literal) }} as stemmer,
    built_at,
    edits.changed > 0 or edits.stored <> documents as stale,
    settings,
    analysis_version
from {{ bowsql_corpus }}
cross join (
    select count(*) as stored, {{ count_if(differs_from_indexed('d', 'i')) }} as changed
    from {{ documents }} d
    full join {{ bowsql_documents }} i on i.id = d.id
) edits
where build = {{ build }}
