-- One row is an included term, in the matrix's order.
select bowsql_term as number, term, word from {{ vocabulary }}
where included{{ ' and bowsql_part = ' ~ part if part is not none else '' }}
order by doc_freq desc, term
