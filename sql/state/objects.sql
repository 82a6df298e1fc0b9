-- One row is a table or view in the corpus's schema.
{{ catalog_objects(schema) }}
