-- One row is a term, with the word that most documents write it as.
select term_number as bowsql_term, word from {{ frequencies }} f
