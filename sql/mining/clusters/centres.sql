-- One row is a term of a cluster's centre: the sum of its documents' vectors, scaled to length 1.
select cluster, bowsql_term, weight / sqrt(sum(weight * weight) over (partition by cluster)) as weight from {{ sums }} s
