-- The rows whose value in one column is among some keys, or is not.
select r.* from {{ rows }} r where {{ 'not ' if negated else '' }}exists (select 1 from {{ keys }} k where k.{{ key | name }} = r.{{ column | name }})
