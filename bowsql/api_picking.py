from bowsql.connection import Connection


class Picking(Connection):
    pass
