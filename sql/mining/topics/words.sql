-- One row is one of a topic's heaviest words.
select topic, word
from (
    select topic, word, row_number() over (partition by topic order by weight desc, {{ bytewise('term') }}) as place from {{ topics }} t
) ranked
where place <= {{ words }}
order by topic, place
