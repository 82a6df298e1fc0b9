-- One row is a term of a document, with its count in all fields together, and in each that --weight names.
{% set per_document = settings.weight | length + 1 %}
select
    cast(floor(doc / {{ per_document }}) as integer) as doc, term_number, min(form) as form, cast(sum(freq) as integer) as freq
    {% for column in settings.field_freqs %}
    , max(case when doc % {{ per_document }} = {{ loop.index }} then freq else 0 end) as {{ column }}
    {% endfor %}
from {{ counts }} c
group by 1, 2
order by 1
