-- One row is a sampled document, `adoc`, and one of its nearest neighbours. Ties go to the smaller id.
with sides as (
    select p.adoc, p.bdoc, p.similarity from {{ pairs }} p join {{ sample }} s on s.doc = p.adoc
    {% if each_pair_once %}
    union all
    select p.bdoc, p.adoc, p.similarity from {{ pairs }} p join {{ sample }} s on s.doc = p.bdoc
    {% endif %}
),

ranked as (
    select adoc, bdoc, similarity, row_number() over (partition by adoc order by similarity desc, m.id) as place
    from sides
    join {{ members }} m on m.doc = sides.bdoc
    where adoc <> bdoc
)

select adoc, bdoc, similarity from ranked where place <= {{ n }}
