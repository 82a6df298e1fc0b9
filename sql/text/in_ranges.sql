-- One row is a text in one of some ranges of documents, which an engine may read side by side.
{{ spread('select * from ' ~ texts ~ ' t where true', 'doc', ranges) }}
