-- One row is a text that the client holds, numbered from 0.
select doc, doc as id, 0 as part, {{ text('null') }} as title, body
from (values {% for body in bodies %}({{ loop.index0 }}, {{ body | literal }}){{ '' if loop.last else ', ' }}{% endfor %}) as given (doc, body)
