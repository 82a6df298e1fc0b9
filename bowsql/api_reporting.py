from bowsql.connection import Connection


class Reporting(Connection):
    pass
