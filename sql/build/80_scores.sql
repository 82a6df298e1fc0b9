-- One row is a pair of documents that share a term, with their cosine. Every score comes from this self-join.
-- It is asked about the kernel's candidates or about all pairs, a block at a time.
select {{ 'greatest(adoc, bdoc) as adoc, least(adoc, bdoc) as bdoc' if within_one_set else 'adoc, bdoc' }}, similarity
from (
    select a.bowsql_doc as adoc, b.bowsql_doc as bdoc, {{ rounded('sum(a.freq_norm * b.freq_norm)') }} as similarity
    {% if candidates %}
    from {{ candidates }} c
    join {{ left }} a on a.bowsql_doc = c.adoc
    -- The same term in the candidate's other document. As one number, no planner can join on the term alone first.
    join {{ right }} b on {{ doc_and_term('b.bowsql_doc', 'b.bowsql_term') }} = {{ doc_and_term('c.bdoc', 'a.bowsql_term') }}
    where b.freq_norm > 0
        {% if span %}
        and b.bowsql_doc between {{ span[0] }} and {{ span[1] }} and c.bdoc between {{ span[0] }} and {{ span[1] }}
        {% endif %}
    {% else %}
    from {{ left }} a
    join {{ right }} b on b.bowsql_term = a.bowsql_term{{ ' and a.bowsql_doc > b.bowsql_doc' if within_one_set else '' }}
    where a.freq_norm > 0 and b.freq_norm > 0
        {% if blocks > 1 %}
        and a.bowsql_doc % {{ blocks }} = {{ block }}
        {% endif %}
    {% endif %}
    group by a.bowsql_doc, b.bowsql_doc
) scored
where similarity {{ '>= ' ~ floor | literal if floor else '> 0' }}
