-- One row is a text that the client holds, without its markup.
select {{ readable('body') }} as body
from (values {% for body in bodies %}({{ loop.index0 }}, {{ body | literal }}){{ '' if loop.last else ', ' }}{% endfor %}) as given (doc, body)
order by doc
