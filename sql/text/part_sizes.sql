-- One row is a partition, or the whole corpus, with its number of documents, empty ones too.
select part, part_value, count(*) as documents from {{ numbered }} n group by part, part_value
