-- One row is a sampled document, with its opening and the columns that were asked for. An opening stops at half the body.
-- A document that SQL has edited since the build has no row: it may belong to another partition by now.
select
    i.doc,
    substr(d.body, 1, least({{ excerpt }}, cast(floor(length(d.body) / 2e0) as integer))) as opening
    {% for column in columns %}
    , {{ text('d.' ~ column | name) }} as value_{{ loop.index0 }}
    {% endfor %}
from {{ sample }} s
join {{ bowsql_documents }} i on i.doc = s.doc
join {{ documents }} d on d.id = i.id
where not {{ differs_from_indexed('d', 'i') }}
