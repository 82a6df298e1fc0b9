-- One row is a term of a document, with its part of the predicted number, or of one label's lead over a rival.
with weighed as (
    select m.word, m.term, t.freq_norm, sum(case when m.bowsql_output = {{ output }} then m.weight else -m.weight end) as weight
    from {{ vectors }} t
    join {{ model_terms }} m on m.term = t.term
    where t.freq_norm is not null and m.bowsql_output in ({{ output }}, {{ output if rival is none else rival }})
    group by m.word, m.term, t.freq_norm
)

select word, term, freq_norm * weight as contribution, freq_norm, weight
from weighed
order by abs(freq_norm * weight) desc, term
