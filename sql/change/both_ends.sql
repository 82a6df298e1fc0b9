-- One row is a document of one of these pairs.
select aid as id from {{ pairs }} p union select bid from {{ pairs }} p
