"""Arrays in, candidate pairs out. Importing this package does not load the compiler."""

from bowsql.kernel.rule import Keep, TooManyPairsError

__all__ = ["Keep", "TooManyPairsError"]
