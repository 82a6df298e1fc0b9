-- One row is a segment of a text, with each character that `changes` lists replaced.
select part, is_whole, case when octet_length(segment) = length(segment) and {{ lowers_ascii }} then lower(segment collate "C") else (
    select normalize(string_agg(coalesce(cast({{ changes_as_json | literal }} as jsonb) ->> letter, letter), '' order by place), nfc)
    from unnest(string_to_array(normalize(segment, nfc), null)) with ordinality as letters (letter, place)
) end as segment
from {{ segments }} s
offset 0
