-- One row is a recommended document, with the liked one that it is closest to and the words that add most to its score.
with parts as (
    {% set weight = 'l.freq_norm - ' ~ unlike_weight | literal ~ ' * coalesce(u.freq_norm, 0)' if unliked else 'l.freq_norm' %}
    select t.bowsql_doc as doc, t.bowsql_term, {{ rounded('t.freq_norm * (' ~ weight ~ ')') }} as contribution
    from {{ best_weights }} t
    join {{ liked }} l on l.bowsql_term = t.bowsql_term
    {% if unliked %}
    left join {{ unliked }} u on u.bowsql_term = t.bowsql_term
    {% endif %}
),

placed as (
    select p.doc, v.word, row_number() over (partition by p.doc order by p.contribution desc, v.term) as place
    from parts p
    join {{ vocabulary }} v on v.bowsql_term = p.bowsql_term
    where p.contribution > 0
),

reasons as (
    select doc, concat_ws(', '{% for place in range(1, words + 1) %}, max(case when place = {{ place }} then word end){% endfor %}) as words
    from placed
    group by doc
),

closest as (
    select s.bdoc as doc, {{ first_by('l.id', '-s.similarity, l.id') }} as liked_id
    from {{ liked_scores }} s
    join {{ bowsql_documents }} l on l.doc = s.adoc
    group by s.bdoc
)

select cast(row_number() over (order by r.score desc, r.id) as integer) as rank, r.id, r.title, r.score, c.liked_id as closest_to, w.words
from {{ best }} r
left join reasons w on w.doc = r.doc
left join closest c on c.doc = r.doc
order by rank
