"""The exporting methods of `Corpus`."""

from bowsql.api.commands import Commands


class Exporting(Commands):
    pass
