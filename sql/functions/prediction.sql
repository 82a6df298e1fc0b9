-- The one row is what the model gives a text, or nulls where it gives nothing.
select s.prediction, s.score from (select 1 as place) first left join {{ sums }} s on s.place = first.place
