-- The one row counts the documents that a model was learned from.
select {{ total('documents') }} as documents from {{ model_labels }} l{{ '' if part is none else ' where bowsql_part = ' ~ part }}
