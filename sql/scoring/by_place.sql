-- The rows, with each document going by its place in id order.
select p.place as {{ column }}, {{ others }} from {{ rows }} r join {{ places }} p on p.doc = r.{{ column }}
