-- The one row is the current build. Its synonyms can be long, and only a writer needs them.
select
    build, documents, empty_documents, terms, included_terms, pairs, analysis_version, longest_synonym,
    settings, loading, numbering, stop_words,
    {{ 'synonyms' if with_synonyms else "'[]'" }} as synonyms
from {{ bowsql_corpus }}
