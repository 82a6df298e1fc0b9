"""Arrays in, candidate pairs out. Importing this package does not import numba.

`nominate.py` is the way in. Its search (`search.py`) cuts the documents into tiles (`tiles.py`), works out a cheap
upper bound on the score of every pair (`compare.py`), and scores exactly those whose bound reaches a cutoff
(`recheck.py`). A document's cutoff is the score that a pair needs to be among its best so far (`heaps.py`). Where
cutoffs will be high, several documents share one bound (`bundles.py`).
"""

from bowsql.kernel.rule import Keep, TooManyPairsError

__all__ = ["Keep", "TooManyPairsError"]
