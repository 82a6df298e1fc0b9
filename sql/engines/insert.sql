-- Inserts the given rows by column name.
insert into {{ table }} ({{ rows.columns | map('name') | join(', ') }})
select {{ rows.columns | map('name') | join(', ') }} from {{ rows.relation }} r
