-- One row is a partition, or the whole corpus, with its number of documents, empty ones too.
select part, part_value, count(*) as documents from {{ roster }} r group by part, part_value
