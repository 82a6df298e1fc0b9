-- One row is a sentence that may enter the summary, with its cosine to the whole. Fragments come after all the others.
select s.adoc as doc, s.similarity, t.terms < {{ fewest_terms }} as is_fragment
from {{ scores }} s
join (select bowsql_doc as doc, count(*) as terms from {{ vectors }} v group by bowsql_doc) t on t.doc = s.adoc
{% if n is not none %}
-- A refrain takes one place.
where s.adoc in (select min(id) - 1 from {{ documents }} d group by body)
order by is_fragment, s.similarity desc, s.adoc
limit {{ n }}
{% endif %}
