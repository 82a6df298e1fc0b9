-- One row is a partition that has just been weighed, with what later documents are weighted by.
with terms as (
    select
        bowsql_part,
        {{ total('case when included then term_freq end') }} as length,
        {{ count_if('included') }} as included_terms,
        max(bowsql_term) as last_term
    from {{ vocabulary }} v
    group by bowsql_part
)

select
    p.part, p.part_value, p.documents,
    p.documents as weighed_documents,
    coalesce({{ double('nullif(t.length, 0)') }} / p.documents, 1) as mean_length,
    {{ within('1', 'p.documents', min_df, max_df) }}
        {%- if settings.max_terms %} and coalesce(t.included_terms, 0) < {{ settings.max_terms }}{% endif %} as includes_new_terms,
    coalesce(t.last_term + 1, 0) as first_new_term,
    0 as changed,
    cast({{ now | literal }} as timestamp) as weighed_at
from {{ part_sizes }} p
left join terms t on t.bowsql_part = p.part
