-- One row is an ending that three or more spellings of a partition show, with what their terms have in its place.
-- Every partition also has the empty ending, which leaves a word as it is.
with compared as (
    select bowsql_part as part, word, term, case
        {% for differing in range(4) %}
        when length(term) > {{ differing }} and starts_with(word, left(term, length(term) - {{ differing }})) then length(term) - {{ differing }}
        {% endfor %}
    end as shared
    from {{ vocabulary_words }} w
    where position(' ' in word) = 0
)

select part, substr(word, shared + 1) as ending, substr(term, shared + 1) as replacement, count(*) as words
from compared
where length(word) - shared <= 12 and word <> term
group by 1, 2, 3
having count(*) >= 3
union all
select part, '', '', {{ count_if('word = term') }} from compared group by part
