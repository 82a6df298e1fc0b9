-- One row is a segment of a text, with each character that `changes` lists replaced.
select part, is_whole, case when strlen(segment) = length(segment) and {{ lowers_ascii }} then lower(segment) else
    nfc_normalize(list_aggregate(list_transform(
        string_split(nfc_normalize(segment), ''),
        lambda letter: case when contains(changed, letter) and letter <> '' then split_part(results, '|', instr(changed, letter)) else letter end
    ), 'string_agg', ''))
end as segment
from (
    -- Inside the lambda, such long constants would take a millisecond to plan.
    select *, {{ changes | join | literal }} as changed, {{ changes | items | map('last') | join('|') | literal }} as results
    from {{ segments }} s
) s
