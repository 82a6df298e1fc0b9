-- One row is a document with nothing in a column that needs a value.
select id from {{ rows }} r where {{ column | name }} is null or {{ text(column | name) }} = '' order by id limit 1
