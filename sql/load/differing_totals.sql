-- The one row counts how the source differs from the corpus, with examples.
select
    {{ count_if('is_new') }} as added,
    {{ count_if('is_changed') }} as changed,
    {{ count_if('is_absent') }} as absent,
    min(case when is_changed or is_absent then {{ text('id') }} end) as example,
    min(case when is_new then {{ text('id') }} end) as new_example,
    min(case when is_moved then {{ text('id') }} end) as moved_example
from {{ differing }} d
