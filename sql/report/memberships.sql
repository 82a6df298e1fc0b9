-- One row is a sampled document with its cluster, or with its strongest topic.
select s.doc, {{ 'min(m.cluster)' if kind == 'cluster' else first_by('m.topic', '-m.weight, m.topic') }} as number
from {{ sample }} s
join {{ bowsql_documents }} d on d.doc = s.doc
join {{ memberships }} m on m.id = d.id
group by s.doc
