-- One row is a held-out document that the model got wrong: the surest mistakes, or the largest, first.
select h.*, d.title
from {{ model_held_out }} h
join {{ served }} d on d.id = h.id
where h.prediction <> h.actual{{ '' if part is none else ' and d.part = ' ~ part }}
order by {{ 'h.score' if by_label else 'abs(h.prediction - h.actual)' }} desc, d.id
{{ first_rows(n) }}
