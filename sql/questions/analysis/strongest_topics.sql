-- One row is a document with its strongest topic.
select id, {{ first_by('topic', '-weight, topic') }} as topic from {{ document_topics }} t group by id
