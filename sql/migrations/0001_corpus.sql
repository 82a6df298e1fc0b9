-- One row is a migration that has been applied to this schema.
create table if not exists {{ bowsql_migrations }} (version integer);

-- The one row is the last build. built_at is in UTC.
create table if not exists {{ bowsql_corpus }} (
    build bigint,
    built_at timestamp,
    documents bigint,
    empty_documents bigint,
    terms bigint,
    included_terms bigint,
    pairs bigint,
    pairs_kept {{ text_type() }},
    top_k integer,
    min_similarity {{ double_type() }},
    weighting {{ text_type() }},
    language {{ text_type() }},
    stemmer {{ text_type() }},
    analysis_version {{ text_type() }},
    longest_synonym bigint,
    -- The rest are JSON.
    settings {{ text_type() }},
    loading {{ text_type() }},
    stop_words {{ text_type() }},
    synonyms {{ text_type() }}
);
