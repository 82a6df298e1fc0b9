-- The one row is the number of documents in one cluster, and the range of the clusters' numbers.
select {{ count_if('c.cluster = ' ~ cluster) }} as documents, min(c.cluster) as lowest, max(c.cluster) as highest from {{ clusters }} c
