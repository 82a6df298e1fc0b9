-- One row is a kept pair that scores from `low` up to, but not including, `high`; the closest first.
select adoc, bdoc, similarity
from {{ kept_pairs }} p
where similarity >= {{ low | literal }} and similarity < {{ high | literal }}
order by similarity desc, bid, aid
{{ first_rows(n) }}
