-- One row is a stored document, in types that hold the incoming values too.
select {{ columns | map('name') | join(', ') }} from {{ documents }} d
union all
select {% for column in columns %}{{ column | name if column in unlike else 'null' }}{{ '' if loop.last else ', ' }}{% endfor %} from {{ conformed }} i where false
