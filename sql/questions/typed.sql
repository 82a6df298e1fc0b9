-- One row is a term of one typed text, with its count.
select 0 as doc, {{ part }} as part, term, freq
from (values {% for term, freq in counts %}({{ term | literal }}, {{ freq }}){{ '' if loop.last else ', ' }}{% endfor %}) as given (term, freq)
