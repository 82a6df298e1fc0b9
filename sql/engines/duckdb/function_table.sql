{# A table of the corpus, as a macro names it. DuckDB looks a macro's tables up where its caller stands, and the file may
   be attached under any name. Asked to plan a call of `home`, which only this corpus has, it either succeeds or suggests
   `database.schema.home`, less the parts that go without saying. A pattern would be compiled again for every table. #}
query_table('"' || replace(coalesce(
    db,
    nullif(substr(split_part(split_part(
        '.' || json_extract_string(json_serialize_plan('from {{ home }}()'), 'candidates'),
        {{ ('.' ~ schema ~ '.' ~ home) | literal }}, 1), '.{{ home }}', 1), 2), ''),
    current_database()
), '"', '""') || {{ ('".' ~ schema | name ~ '.' ~ table) | literal }})
