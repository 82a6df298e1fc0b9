{# A table of the corpus, as a macro names it. DuckDB looks a macro's tables up where its caller stands, and the file may
   be attached under any name. Asked to plan a call of `home`, which only this corpus has, it says where that is. #}
query_table('"' || replace(coalesce(
    db,
    nullif(regexp_extract(
        json_extract_string(json_serialize_plan('from {{ home }}()'), 'candidates'),
        '^(.*?)[.]?(?:' || regexp_escape({{ schema | literal }}) || '[.])?{{ home }}$', 1
    ), ''),
    current_database()
), '"', '""') || {{ ('".' ~ schema | name ~ '.' ~ table) | literal }})
