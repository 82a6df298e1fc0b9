-- One row is a row of a mining table that is about a document of the partition.
select r.* from {{ rows }} r join {{ members }} m on m.id = r.id
