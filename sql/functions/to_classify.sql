-- The one row is the text of a call, if it has a weighted term.
select id, part, true as has_terms from {{ given_text }} t where exists (select 1 from {{ vectors }} v where freq_norm > 0)
