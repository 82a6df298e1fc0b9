-- The one row describes the build that is being published, in the columns of bowsql_corpus.
select
    build, cast({{ built_at | literal }} as timestamp) as built_at, documents, empty_documents, terms, included_terms, pairs,
    analysis_version, longest_synonym, settings, loading, stop_words, synonyms
from {{ new_state }}
