-- One row is a sentence that may enter the summary, with its cosine to the whole. Fragments come after all the others.
select s.adoc as doc, s.similarity, t.terms < {{ fewest_terms }} as is_fragment
from {{ scores }} s
join (select doc, count(*) as terms from {{ counts }} c group by doc) t on t.doc = s.adoc
{% if n is not none %}
-- A refrain takes one place.
where s.adoc in (select min(doc) from {{ roster }} r group by body)
order by is_fragment, s.similarity desc, s.adoc
limit {{ n }}
{% endif %}
