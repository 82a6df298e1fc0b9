-- One row is a term of an unchanged document, as the last build counted it.
select u.doc, t.bowsql_form as form, t.freq
from {{ documents_terms }} t
join {{ unchanged }} u on u.old_doc = t.bowsql_doc
