-- One row is a migration that has been applied to this schema.
create table {{ bowsql_migrations }} (version integer);

-- One row is a finished build; the highest number is the current one.
create table {{ bowsql_corpus }} (
    build bigint,
    built_at timestamp,
    documents bigint,
    empty_documents bigint,
    terms bigint,
    included_terms bigint,
    pairs bigint,
    analysis_version {{ text_type() }},
    longest_synonym bigint,
    -- The rest are JSON.
    settings {{ text_type() }},
    loading {{ text_type() }},
    stop_words {{ text_type() }},
    synonyms {{ text_type() }}
);
