-- The one row is the partition with this value.
select part from {{ bowsql_parts }} where {{ text('part_value') }} = {{ value | literal }}
