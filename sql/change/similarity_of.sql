-- One row is a stored pair of one of the listed documents.
select s.* from {{ ids }} i join {{ similarity }} s on s.aid = i.id
union all
select s.* from {{ ids }} i join {{ similarity }} s on s.bid = i.id where not exists (select 1 from {{ ids }} j where j.id = s.aid)
