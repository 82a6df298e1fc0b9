-- One row is a document that a question names.
select * from (values {% for document in named %}({{ document.doc }}, {{ document.id | literal }}){{ '' if loop.last else ', ' }}{% endfor %}) as given (doc, id)
