-- One row is a weight of some documents' centroid: the sum of their vectors, scaled to length 1.
select 0 as bowsql_doc, bowsql_term, weight / sqrt(sum(weight * weight) over ()) as freq_norm
from (select bowsql_term, sum(freq_norm) as weight from {{ vectors }} v where freq_norm <> 0 group by bowsql_term) summed
