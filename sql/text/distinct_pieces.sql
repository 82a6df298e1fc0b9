-- One row is a piece of text, once, however many partitions hold it.
select distinct piece from {{ part_pieces }} p
