-- One row is a merge of two clusters, each named by its smallest id and by the step that made it, if any did.
select m.step, a.id as left_id, b.id as right_id, m.left_step, m.right_step, m.similarity, m.size, a.part_value
from {{ merged_documents }} m
join {{ bowsql_documents }} a on a.doc = m.left_doc
join {{ bowsql_documents }} b on b.doc = m.right_doc
