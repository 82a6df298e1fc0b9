-- One row is an occurrence of the words that were asked for: its first and last piece, and how the text spells its ends.
-- A token's place counts pieces in its high half, and the words of a piece in its low half.
{% set last = keys | length - 1 %}
with keyed as (
    select doc, place, cast(floor(place / 2147483648e0) as integer) as piece, word, coalesce(term, stem) as meaning
    from {{ tokens }} t
    where word <> '.'
),

runs as (
    select
        doc, place, piece as first_piece, word as first_word,
        -- A phrase that has a synonym is one token, with spaces in its word.
        lead(piece + length(word) - length(replace(word, ' ', '')), {{ last }}) over in_order as last_piece,
        lead(word, {{ last }}) over in_order as last_word,
        row_number() over (partition by doc, piece, word order by place) as nth,
        {% for key in keys %}
        lead(meaning, {{ loop.index0 }}) over in_order = {{ key | literal }} {{ 'as is_hit' if loop.last else 'and' }}
        {% endfor %}
    from keyed
    window in_order as (partition by doc order by place)
)

select doc, place, first_piece, last_piece, first_word, last_word, nth from runs where is_hit
