-- The rows of one block of documents. Documents are dealt into blocks in turn, so each is a sample of the whole.
select * from {{ rows }} r where {{ column }} % {{ blocks }} = {{ block }}
