-- Records that a migration has been applied.
insert into {{ bowsql_migrations }} values ({{ version }})
