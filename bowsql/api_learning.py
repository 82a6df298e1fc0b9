from bowsql.connection import Connection


class Learning(Connection):
    pass
