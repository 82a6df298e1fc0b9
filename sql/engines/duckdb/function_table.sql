{# A table of the corpus, as a macro names it. DuckDB looks a macro's tables up where its caller stands, and the file may
   be attached under any name. Asked to plan a call of `home`, which only this corpus has, it either succeeds or suggests
   `database.schema.home`, less the parts that go without saying. This runs for every table of every call, so it has no
   pattern to compile, and no `nullif` or `split_part`, which evaluate their arguments more than once. #}
query_table('"' || replace(coalesce(
    db,
    string_split(substr(replace(
        '.' || json_extract_string(json_serialize_plan('from {{ home }}()'), 'candidates'),
        {{ ('.' ~ schema ~ '.' ~ home) | literal }}, '.{{ home }}'
    ), 2), '.{{ home }}')[-2],
    current_database()
), '"', '""') || {{ ('".' ~ schema | name ~ '.' ~ table) | literal }})
