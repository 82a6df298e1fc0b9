-- The one row describes the build that is being published, in the columns of bowsql_corpus.
select
    build,
    cast({{ built_at | literal }} as timestamp) as built_at,
    documents, empty_documents, terms, included_terms, pairs,
    {{ settings.pairs_kept | literal }} as pairs_kept,
    cast({{ settings.top_k | literal }} as integer) as top_k,
    {{ double(settings.min_similarity | literal) }} as min_similarity,
    {{ settings.weighting | literal }} as weighting,
    {{ settings.language | literal }} as language,
    {{ settings.stemmer | literal }} as stemmer,
    analysis_version, longest_synonym, settings, loading, stop_words, synonyms
from {{ new_state }}
