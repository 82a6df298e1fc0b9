"""The analysis methods of `Corpus`."""

from bowsql.api.commands import Commands


class Analysis(Commands):
    pass
