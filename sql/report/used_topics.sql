-- One row is a term of a topic that one of these documents has.
select t.*
from {{ topics }} t
where t.topic in (select d.topic from {{ document_topics }} d) and t.term in (select v.term from {{ terms }} v)
