-- The rows of a model's table, with their partition under the name that it has before it is stored.
select r.*, {{ 'r.' ~ partition | name if partition else 'null' }} as part_value from {{ rows }} r
