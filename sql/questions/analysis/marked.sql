-- One row is a document, with the label as its value if it is among the chosen.
select e.doc, case when c.doc is not null then {{ text(label | literal) }} end as value
from {{ everyone }} e
left join {{ chosen }} c on c.doc = e.doc
