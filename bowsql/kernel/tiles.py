"""A tile: a few thousand documents laid out so that comparing one document with all of them stays in cache.

Signed terms come first, and the others are numbered from the commonest. For each signed or common term, a tile holds
every document's weight as a small integer, which a processor multiplies dozens at a time. Rarer terms have postings.

A lane is one of those dozens. It holds one document or, where only high scores matter, a bundle of consecutive ones,
with the largest of their weights for each term. One sum then bounds the scores of them all.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bowsql.kernel.compiled import compiled, inlined
from bowsql.kernel.lanes import COMMON_LANES, SIGNED_LANES, aligned_zeros
from bowsql.kernel.vectors import Doubles, Integers, Positions, Rows, Singles, Vectors

Shorts = NDArray[np.int16]
UnsignedShorts = NDArray[np.uint16]

# Weights are multiplied by these to fit 16 bits, or 8.
SCALE, BYTE_SCALE = 32700.0, 254.0
# What one unit is worth in a sum over common terms, and in one over signed terms. Sums up to 2 fit 16 bits.
COMMON_UNIT, SIGNED_UNIT = 2**8 / (SCALE * BYTE_SCALE), 2**16 / SCALE**2
OUT_OF_REACH = 8.0
# A term in this share of the documents costs less as a byte for each than as postings.
COMMON_SHARE = 1 / 24
MOST_COMMON_TERMS = 2048
# With a threshold, what a row's rarer terms must add by themselves. Less skips more, but lets more pairs through.
UNSKIPPED = 0.15


class Tile(NamedTuple):
    docs: Integers
    # Rows, with their terms in ascending order.
    starts: Positions
    terms: Positions
    weights: Doubles
    scaled: Shorts
    # Where each row's common terms begin, after the signed or skipped ones, and where its rare terms begin.
    common_starts: Positions
    rare_starts: Positions
    # The most that a row's skipped terms can add to a score.
    skipped: Singles
    # The most that its signed terms can lose by rounding, or 0 if it has none.
    margins: Singles
    # The same weights by term. The lanes are cut into slices, as in `signed[slice, term, lane]`.
    bundle: int
    signed: Shorts
    common: UnsignedShorts
    posting_starts: Positions
    posting_lanes: UnsignedShorts
    posting_weights: Singles
    # Each row's best pairs so far as a heap, and the score that a pair must reach to enter it.
    heaps: NDArray[np.int64]
    cutoffs: Singles

    def without_heaps(self) -> "Tile":
        """The same documents, choosing no pairs of their own."""
        return self._replace(heaps=self.heaps[:, :0].copy(), cutoffs=np.full_like(self.cutoffs, OUT_OF_REACH))

    def to_meet(self, layout: "Layout") -> "Tile":
        """The same rows, ready to meet the tiles of a layout that has fewer common terms."""
        common = np.add.reduceat(self.terms < layout.first_rare, self.starts[:-1], dtype=np.uint32)
        return self._replace(rare_starts=self.starts[:-1] + common)

    def lane_cutoffs(self) -> Singles:
        """The lowest cutoff in each lane."""
        return self.cutoffs if self.bundle == 1 else self.cutoffs.reshape(-1, self.bundle).min(axis=1)


class Layout(NamedTuple):
    """What the tiles of one search have in common."""

    terms: int
    # The numbers at which the common terms begin, after the signed ones, and the rare terms.
    first_common: int
    first_rare: int
    # A row's search skips its commonest terms while their length stays under this.
    skip: float
    # The most rows in a tile, and enough tiles to keep the threads busy.
    size: int
    fewest: int
    # The share of the rows that hold each term that could be common.
    shares: Doubles
    # The rows in a lane.
    bundle: int = 1

    @classmethod
    def choose(cls, vectors: Vectors, frequencies: Positions, signed: int, floor: float, threads: int) -> "Layout":
        rows, terms, skip = len(vectors.docs), len(frequencies), 0.0 if signed else max(floor - UNSKIPPED, 0.0)
        common = _common(shares := frequencies[signed : signed + MOST_COMMON_TERMS] / rows, 1)
        # One common term makes a row scan every sum. Short documents, and rows that skip most terms, cannot repay that.
        scans = signed or (skip < 0.5 and (common**2).sum() >= 0.05)
        # Scanned sums should fit the caches, which grow with the lanes. Otherwise few tiles mean few lookups of a term.
        size = 32 * COMMON_LANES if scans else 32768 if skip else 24576
        # Every tile has a slot for every term, and those must not outgrow the weights themselves.
        size = min(max(size, rows * terms // (2 * len(vectors.terms))), 2**16)
        return cls(terms, signed, signed + len(common) if scans else 0, skip, size, 2 * threads + 1, shares)

    def bundled(self, bundle: int) -> "Layout":
        """Bundles and skipped terms each loosen the bounds, so there is no room for both."""
        # Bundles have more common terms, so fewer lanes fit the caches.
        size = max(self.size // self.bundle, 16 * COMMON_LANES * max(bundle, 2))
        return self._replace(first_rare=len(_common(self.shares, bundle)), skip=0.0, size=size, bundle=bundle)


def _common(shares: Doubles, bundle: int) -> Doubles:
    return shares[shares * bundle >= COMMON_SHARE]


def make_tile(vectors: Vectors, rows: Rows, layout: Layout, best: int, cutoffs: Singles, in_place: bool = True) -> Tile:
    """Lay out the given rows. In place, their terms take the room of the rows from the first to the last."""
    starts = _starts(vectors.starts[rows + 1] - vectors.starts[rows])
    weights, width = int(starts[-1]), -(-len(rows) // (layout.bundle * COMMON_LANES)) * COMMON_LANES
    room = slice(vectors.starts[rows[0]], vectors.starts[rows[0]] + weights)
    common_terms = layout.first_rare - layout.first_common
    tile = Tile(
        docs=vectors.docs[rows],
        starts=starts,
        terms=vectors.terms[room] if in_place else np.empty(weights, np.uint32),
        weights=vectors.weights[room] if in_place else np.empty(weights),
        scaled=np.empty(weights if layout.first_rare else 0, np.int16),
        common_starts=starts.copy(),
        rare_starts=starts.copy(),
        skipped=np.empty(len(rows), np.float32),
        margins=aligned_zeros((width * layout.bundle,), np.float32),
        bundle=layout.bundle,
        signed=aligned_zeros((width // SIGNED_LANES, layout.first_common, SIGNED_LANES), np.int16),
        common=aligned_zeros((width // COMMON_LANES, common_terms, COMMON_LANES // 2), np.uint16),
        posting_starts=np.zeros(layout.terms + 2, np.uint32),
        posting_lanes=np.empty(weights, np.uint16),
        posting_weights=np.empty(0, np.float32),
        # Not `zeros`: a page that is read before it is written is mapped twice, and the second time stops all cores.
        heaps=np.full((len(rows), best), 0, np.int64),
        cutoffs=aligned_zeros((width * layout.bundle,), np.float32),
    )
    tile.cutoffs[: len(rows)] = cutoffs[rows]
    by_term = np.empty(weights)
    _lay_out(vectors, rows, layout, tile, by_term)
    # The other terms' postings served only for sorting.
    rare = tile.posting_starts[layout.first_rare]
    return tile._replace(
        posting_starts=np.maximum(tile.posting_starts, rare) - rare,
        posting_lanes=tile.posting_lanes[rare:] // layout.bundle,
        posting_weights=by_term[rare:].astype(np.float32),
    )


def rows_of(tiles: list[Tile], chosen: list[NDArray[np.bool_]]) -> Vectors:
    """A copy of some rows of each tile."""

    def columns(tile: Tile, rows: NDArray[np.bool_]) -> tuple[Integers, Positions, Positions, Doubles]:
        sizes = np.diff(tile.starts)
        cells = np.repeat(rows, sizes)
        return tile.docs[rows], sizes[rows], tile.terms[cells], tile.weights[cells]

    docs, sizes, terms, weights = map(np.concatenate, zip(*map(columns, tiles, chosen), strict=True))
    return Vectors(docs, _starts(sizes), terms, weights, np.empty(0, np.uint64))


def _starts(sizes: Positions) -> Positions:
    return np.append(np.uint32(0), np.cumsum(sizes, dtype=np.uint32))


@compiled
def _lay_out(vectors: Vectors, rows: Rows, layout: Layout, tile: Tile, by_term: Doubles) -> None:
    _sort_by_term(vectors, rows, tile, by_term)
    _fill(layout, tile, by_term)
    for i in range(len(rows)):
        p, squares = tile.common_starts[i], 0.0
        while p < tile.starts[i + 1] and squares + tile.weights[p] ** 2 < layout.skip**2:
            squares += tile.weights[p] ** 2
            p += np.uint32(1)
        tile.common_starts[i], tile.rare_starts[i], tile.skipped[i] = p, max(tile.rare_starts[i], p), np.sqrt(squares)


@inlined
def _sort_by_term(vectors: Vectors, rows: Rows, tile: Tile, by_term: Doubles) -> None:
    """Make postings of all the rows' weights. Until the tile is finished, they name rows in place of lanes."""
    places = tile.posting_starts
    for row in rows:
        for p in range(vectors.starts[row], vectors.starts[row + 1]):
            places[vectors.terms[p] + 2] += 1
    for term in range(2, len(places)):
        places[term] += places[term - 1]
    for i in range(len(rows)):
        for p in range(vectors.starts[rows[i]], vectors.starts[rows[i] + 1]):
            place = places[vectors.terms[p] + 1]
            places[vectors.terms[p] + 1] += 1
            tile.posting_lanes[place], by_term[place] = i, vectors.weights[p]


@inlined
def _fill(layout: Layout, tile: Tile, by_term: Doubles) -> None:
    """Write the rows from the postings, which sorts each by term, and the small integers."""
    ends = tile.starts.copy()
    # Rounding moves each factor by up to half of 1 / SCALE, and the shift takes up to a unit from each product.
    margin = np.sqrt(layout.first_common) / SCALE + (layout.first_common + 1) * SIGNED_UNIT
    for term in range(layout.terms):
        for p in range(tile.posting_starts[term], tile.posting_starts[term + 1]):
            row, weight = tile.posting_lanes[p], by_term[p]
            place = ends[row]
            ends[row] += 1
            tile.terms[place], tile.weights[place] = term, weight
            if term < layout.first_common:
                tile.scaled[place], tile.margins[row] = np.rint(weight * SCALE), margin
                tile.signed[row // SIGNED_LANES, term, row % SIGNED_LANES] = tile.scaled[place]
                tile.common_starts[row] = tile.rare_starts[row] = ends[row]
            elif term < layout.first_rare:
                # Rounded up, so that products are upper bounds; and at least 256, so that no product vanishes.
                tile.scaled[place] = max(int(weight * SCALE) + 1, 256)
                lane, byte = row // layout.bundle, int(weight * BYTE_SCALE) + 1
                half, column = divmod(lane % COMMON_LANES, COMMON_LANES // 2)
                at = lane // COMMON_LANES, term - layout.first_common, column
                held = tile.common[at] >> (8 * half) & 255
                tile.common[at] += max(byte - held, 0) << (8 * half)
                tile.rare_starts[row] = ends[row]
