-- One row is a document with its BM25 score, and the best n are among them. Reading every use of a common term is slow,
-- so terms are taken from the heaviest, and only until those that are left cannot lift a new document among the leaders.
{% set most_factor = 1 + settings.fields | map('last') | sum %}
with recursive terms as materialized (
    select
        bowsql_term, sum(freq_norm) as weight, row_number() over heaviest as place,
        {{ most_factor }} * coalesce(sum(sum(freq_norm)) over (heaviest rows between 1 following and unbounded following), 0) as most_from_rest
    from {{ bm25_weights }} w
    group by bowsql_term
    window heaviest as (order by sum(freq_norm) desc, bowsql_term)
),

{% if otherwise %}
-- Each document is looked up under every lighter term, which does not pay for a long text or a long list.
method as (
    select coalesce({{ n }} between 1 and 1000 and count(*) <= 16, false) as skips from terms
),

{% endif %}
leaders (place, ids, scores) as (
    select cast(0 as bigint), array(select id from {{ among }} s limit 0), cast('{}' as double precision[])
    {{ 'from method where skips' if otherwise else '' }}
    union all
    select w.place, best.ids, best.scores
    from leaders l
    cross join lateral (select coalesce(l.scores[{{ n }}], 0) - 1e-9 as score) needed
    join terms w on w.place = l.place + 1 and {{ most_factor }} * w.weight + w.most_from_rest >= needed.score
    cross join lateral (
        select array_agg(id order by score desc, id) as ids, array_agg(score order by score desc, id) as scores
        from (
            -- A document that a heavier term brought in comes again with less than its score.
            select id, {{ rounded('max(score)') }} as score
            from (
                select * from unnest(l.ids, l.scores) as known (id, score)
                union all
                select d.id, w.weight * {{ row_factor('bm25', 't', 'd.relative_length') }} + coalesce((
                    select sum(r.weight * (
                        select {{ row_factor('bm25', 'u', 'd.relative_length') }} from {{ postings }} u
                        where u.bowsql_doc = t.bowsql_doc and u.bowsql_term = r.bowsql_term
                    ))
                    from terms r where r.place > w.place
                ), 0)
                from {{ postings }} t
                join {{ among }} d on d.doc = t.bowsql_doc
                where t.bowsql_term = w.bowsql_term
                    -- The count alone rules many documents out, before their lengths are looked up.
                    {% for relative_length in ['0', 'd.relative_length'] %}
                    and w.weight * {{ row_factor('bm25', 't', relative_length) }} + w.most_from_rest >= needed.score
                    {% endfor %}
            ) scored
            group by id
            order by 2 desc, id
            limit {{ n }}
        ) kept
    ) best
)

select id, similarity from (select * from leaders order by place desc limit 1) l, unnest(l.ids, l.scores) as found (id, similarity)
{% if otherwise %}
union all
select id, similarity from {{ otherwise }} s where not (select skips from method)
{% endif %}
