-- One row is a document with the number of its period, and its place in time: its rank, less the mean rank.
select v.doc, c.number, c.place
from {{ valued }} v
join {{ calendar }} c on c.value = v.value
