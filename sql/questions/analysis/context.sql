-- One row is an occurrence, between the characters before and after it.
-- A piece can be more than its word, such as `(fox),` or a paragraph of Chinese, so the word is looked for within it.
-- Where the analyser spells it otherwise than `lower` does, the hit is the whole piece.
with gaps as (
    select doc, place, nth, length(first_word) as size, length(passage) as room, {{ each_numbered('gaps', 'number', 'gap') }}
    from (
        select p.*, {{ split_on_spaces("replace(replace(lower(passage), ' ', '_'), first_word, ' ')") }} as gaps
        from {{ passages }} p
    ) split
),

starts as (
    select
        doc, place, nth, room,
        row_number() over in_order as number,
        cast(1 - size + sum(length(gap) + size) over in_order as integer) as start
    from gaps
    window in_order as (partition by doc, place order by gaps.number)
),

begun as (
    select p.*, coalesce(s.start, 1) as start, substr(p.passage, coalesce(s.start, 1)) as rest
    from {{ passages }} p
    left join starts s on s.doc = p.doc and s.place = p.place and s.number = s.nth and s.start <= s.room
),

measured as (
    select b.*, cast(coalesce(nullif(position(last_word in lower(rest)), 0) + length(last_word) - 1, length(rest)) as integer) as size
    from begun b
)

select
    d.id,
    d.title,
    ltrim(right(rtrim(m.earlier || ' ' || substr(m.passage, 1, m.start - 1)), {{ width }})) as before,
    substr(m.rest, 1, m.size) as hit,
    rtrim(left(ltrim(substr(m.rest, m.size + 1) || ' ' || m.later), {{ width }})) as after
from measured m
join {{ first_holders }} d on d.doc = m.doc
order by d.id, m.place
{{ first_rows(n) }}
