-- One row is a document that came without an id, numbered from 1 in the source's order.
select cast(row_number() over (order by bowsql_row) as bigint) as number, bowsql_row from {{ incoming }}
