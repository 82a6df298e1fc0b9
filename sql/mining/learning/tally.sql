-- The one row counts the predictions, and the documents that the user should hear of.
with made as (
    select count(*) as asked, count(prediction) as predicted, {{ count_if('prediction is not null and not has_evidence') }} as guessed
    from {{ predictions }} p
),

skipped as (
    select count(*) as filled_but_empty from {{ known }} k where value is not null and not has_terms
)

select * from made cross join skipped
