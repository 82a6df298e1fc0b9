-- One row is a word of what was asked for, in order, by its term. A stop word inside a phrase goes by its stem.
select coalesce(term, stem) as meaning from {{ tokens }} t where word <> '.' order by place
