-- The one row counts the pairs that reach a score.
select count(*) as pairs from {{ scores }} s where similarity >= {{ floor | literal }}
