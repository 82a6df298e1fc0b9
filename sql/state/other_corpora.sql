-- One row is a schema of this database that holds a corpus.
select cast(table_schema as {{ text_type() }}) as name
from information_schema.tables
where table_name = 'bowsql_corpus' and table_catalog = current_database()
order by 1
limit 5
