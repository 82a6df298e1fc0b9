-- One row is a pair of documents that share a term, with their cosine. This self-join gives every score.
select a.bowsql_doc as adoc, b.bowsql_doc as bdoc, {{ cosine('a', 'b') }} as similarity
from {{ left }} a
join {{ right }} b on b.bowsql_term = a.bowsql_term{{ ' and a.bowsql_doc > b.bowsql_doc' if one_set else '' }}
where a.freq_norm <> 0 and b.freq_norm <> 0
group by a.bowsql_doc, b.bowsql_doc
having {{ cosine('a', 'b') }} >= {{ floor | literal }}
