-- One row is a segment of a text, with each character that `changes` lists replaced.
select part, is_whole, case when strlen(segment) = length(segment) and {{ ascii_is_lowered | literal }} then lower(segment) else
    nfc_normalize(array_to_string(list_transform(
        string_split(nfc_normalize(segment), ''),
        lambda letter: case when contains({{ changes | join | literal }}, letter) and letter <> ''
            then split_part({{ changes | items | map('last') | join('|') | literal }}, '|', instr({{ changes | join | literal }}, letter))
            else letter end
    ), ''))
end as segment
from {{ segments }} s
