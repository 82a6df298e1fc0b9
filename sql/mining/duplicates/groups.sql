-- One row is a member of a group of near-copies, with its score against the representative, which is a member too.
with members as (
    select doc, representative, similarity, extra_words, missing_words from {{ copies }} c
    union all
    select distinct representative, representative, {{ double(1) }}, {{ text('null') }}, {{ text('null') }} from {{ copies }} c
)

select
    d.id,
    r.id as group_id,
    m.similarity,
    count(*) over (partition by m.representative) as group_size,
    max(case when coalesce(d.title, '') <> coalesce(r.title, '') then 1 else 0 end) over (partition by m.representative) = 1 as titles_differ,
    m.extra_words,
    m.missing_words
from members m
join {{ bowsql_documents }} d on d.doc = m.doc
join {{ bowsql_documents }} r on r.doc = m.representative
