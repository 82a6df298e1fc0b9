-- One row is a term that marks a group off from the other documents.
with ranked as (
    select
        s.*, v.word, v.term,
        cast(row_number() over (partition by s.number order by {{ rounded('s.score') }} desc, {{ bytewise('v.term') }}) as integer) as rank
    from {{ surprise }} s
    join {{ vocabulary }} v on v.bowsql_term = s.bowsql_term
    where v.included{{ ' and s.value is not null' if only_named else '' }}
)

select
    value as {{ 'group' | name }}, rank, word, term, score,
    hits as documents,
    {{ double('hits') }} / size as share,
    {{ double('all_hits - hits') }} / (population - size) as share_elsewhere
from ranked
{% if n is not none %}
where rank <= {{ n }}
{% endif %}
order by number, rank
