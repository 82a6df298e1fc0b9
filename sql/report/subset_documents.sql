-- One row is a document of a subset, numbered from 0 as in a corpus of its own.
select
    cast(row_number() over (order by d.doc) - 1 as integer) as doc,
    d.doc as corpus_doc, d.id, d.title, d.part, d.part_value, d.length, d.norm
from {{ subset }} s
join {{ bowsql_documents }} d on d.doc = s.doc
