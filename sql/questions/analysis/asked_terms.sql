-- One row is a term of a word that was asked for, with the number of the word's terms. An unknown term has no number.
select t.doc as item, v.bowsql_term, count(*) over (partition by t.doc) as terms
from (select distinct doc, term from {{ tokens }} t where term is not null) t
left join {{ vocabulary }} v on v.term = t.term and v.bowsql_part = {{ part }}
