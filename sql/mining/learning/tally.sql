-- The one row counts the predictions, and those that the user should hear of.
select count(*) as asked, count(prediction) as predicted, {{ count_if('prediction is not null and not has_evidence') }} as guessed
from {{ predictions }} p{{ '' if part is none else ' where part = ' ~ part }}
