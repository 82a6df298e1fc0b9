-- One row is a label with its probability for one document, the likeliest first; or the one target.
select bowsql_output as output, {{ text('label') }} as label, intercept, prediction, score from {{ sums }} s order by place
