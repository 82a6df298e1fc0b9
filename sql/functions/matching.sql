-- The rows whose value is among some keys. In a lateral join, DuckDB before 2.0 gets `exists` wrong, so this is a join.
select r.* from {{ rows }} r join (select distinct {{ key | name }} from {{ keys }} k) k on k.{{ key | name }} = r.{{ column | name }}
