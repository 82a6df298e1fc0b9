-- The rows of the documents from one number to another.
select * from {{ rows }} r where {{ column }} between {{ first }} and {{ last }}
