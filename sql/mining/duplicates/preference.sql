-- One row is a value that keeps a text column from being ordered, in a partition where it mostly holds quantities.
with filled as (
    select b.part, trim(d.{{ prefer | name }}) as value
    from {{ documents }} d
    join {{ bowsql_documents }} b on b.id = d.id
    where trim(d.{{ prefer | name }}) <> ''
),

judged as (
    select
        part,
        value,
        {{ is_plain_number('value') }} as is_number,
        -- Written with digits, but not so that bytes order it, as they do a date with the year first or a time of day.
        {{ fits('value', '^[-+$€£]? ?[0-9][-0-9 ,./:]*([AaPp][Mm]|[%€])?$') }}
            and not {{ fits('value', '^([0-9]{4}[-/][0-9]{2}|[0-9]{4}[.][0-9]{2}[.]|[0-9]{2}:[0-9]{2}(:[0-9]{2})?$)') }} as is_quantity
    from filled
)

select min(case when not is_number then value end) as value
from judged
group by part
having 2 * {{ count_if('is_number or is_quantity') }} > count(*) and {{ count_if('not is_number') }} > 0
order by 1
limit 1
