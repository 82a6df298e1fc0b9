from bowsql.connection import Connection


class Grouping(Connection):
    pass
