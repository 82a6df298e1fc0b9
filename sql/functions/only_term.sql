-- The one row is the term of a text that is one word, if the corpus has it.
select case when sum(freq) = 1 and count(bowsql_term) = 1 then min(term) end as term from {{ asked }} a
