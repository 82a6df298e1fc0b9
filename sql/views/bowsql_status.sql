-- The one row is the corpus. It is stale when `documents` was edited by SQL after the last build.
select
    documents, empty_documents, terms, included_terms, pairs, pairs_kept, built_at,
    edits.changed > 0 or edits.stored <> documents as stale,
    top_k, min_similarity, weighting, language, stemmer, settings, analysis_version,
    weights.weighed_at, weights.changed_since_weighing
from {{ bowsql_corpus }}
cross join (select max(weighed_at) as weighed_at, {{ total('changed') }} as changed_since_weighing from {{ bowsql_parts }}) weights
cross join (
    select count(*) as stored, {{ count_if(differs_from_indexed('d', 'i', 'd.bowsql_digest')) }} as changed
    from (
        select id, title, {{ digest_of('stored') }} as bowsql_digest{{ ', ' ~ settings.partition_by | name if settings.partition_by else '' }}
        from {{ dealt(documents) }} stored
    ) d
    full join {{ bowsql_documents }} i on i.id = d.id
) edits
