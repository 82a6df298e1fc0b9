-- The terms of new text that the vocabulary lacks, whole; or the new frequencies of those that it has.
select {{ '*' if new else 'bowsql_term, doc_freq, term_freq' }} from {{ vocabulary }} v where {{ '' if new else 'not ' }}is_new
