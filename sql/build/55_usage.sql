-- One row is a form in a partition, with the documents that it stands for its term in, and the term's count there.
with known_forms as (
    select form, word, term from {{ forms }}
    {% if reuse %}
    union all
    select distinct form, word, term from {{ bowsql_forms }}
    {% endif %}
)

select u.part, u.form, f.word, f.term, u.doc_freq, u.term_freq
from (select part, form, count(*) as doc_freq, {{ total('freq') }} as term_freq from {{ parted_counts }} c group by part, form) u
join known_forms f on f.form = u.form
