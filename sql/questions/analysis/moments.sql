-- One row is a value of the time column, with the number of its documents.
select value, count(*) as documents from {{ valued }} v group by value {{ first_rows(n) }}
