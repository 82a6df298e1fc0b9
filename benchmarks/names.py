"""Linking names and weighing fields: how often the true record is found, and the build's time beside string_grouper.

python benchmarks/names.py CORPORA_FOLDER [quality | margins | repeats | speed | million] [--peer PYTHON] [--runs 2]

Products are matched by name, left against right, and names within their own task. A product with no link is not asked
about. string_grouper needs an older pandas, so `--peer` can name the Python of another environment, with pyarrow in it.
"""

import argparse
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from timing import build, print_header, print_row, run

import bowsql

LINKING = {
    "defaults": {},
    "`--chars 3`": {"chars": 3},
    "`--preset names --no-codes`": {"preset": "names", "codes": False},
    "`--preset names`": {"preset": "names"},
}
FIELDS = {
    "the body": {},
    "`--body title --body body`": {"body": ["title", "body"]},
    "`--weight title=2`": {"weight": "title=2"},
    "`--weight title=2 --links words`": {"weight": "title=2", "links": "words"},
}
# bowsql's options, and the peer's threshold and number of matches, among which is a name itself.
JOBS = {"pairs at 0.8": (["--min-similarity=0.8"], 0.8, 20), "the ten best": (["--top-k=10"], 0.0, 11)}
PEER = """
import sys, pandas, string_grouper
names = pandas.read_parquet(sys.argv[1], columns=["body"])["body"]
found = string_grouper.match_strings(
    names, include_zeroes=False, min_similarity=float(sys.argv[3]), max_n_matches=int(sys.argv[4])
)
found[["left_index", "right_index", "similarity"]].to_parquet(sys.argv[2])
"""


def rows(path, *columns):
    return list(zip(*pq.read_table(path, columns=list(columns)).to_pydict().values(), strict=True))


def product_matches(folder, name, settings):
    """Each left product's best match, the mutual matches, and the true links."""
    with bowsql.connect(":memory:") as corpus:
        corpus.build(folder / f"{name}_right.parquet", body="name", **settings)
        asked = folder / f"{name}_left.parquet"
        best, mutual = corpus.match(asked, top_k=1), corpus.match(asked, mutual=True)
    return best, mutual, set(rows(folder / f"{name}_links.parquet", "left_id", "right_id"))


def product_figures(folder, name, settings):
    best, mutual, links = product_matches(folder, name, settings)
    paired = {(row.source_id, row.id) for row in mutual if row.id is not None}
    first = sum((row.source_id, row.id) in links for row in best) / len({left for left, _ in links})
    return first, 2 * len(paired & links) / (len(paired) + len(links))


def mean_over_tasks(folder, settings):
    variants = folder / "names_variants.parquet"
    truth = {id: (task, true_id) for id, task, true_id in rows(variants, "id", "task", "true_id")}
    names = pq.read_table(folder / "names.parquet", filters=[("task", "in", {task for task, _ in truth.values()})])
    hits = defaultdict(list)
    with bowsql.connect(":memory:") as corpus:
        corpus.build(names, partition_by="task", **settings | {"top_k": 1})
        for row in corpus.match(variants, top_k=1):
            task, true_id = truth[row.source_id]
            hits[task].append(row.id == true_id)
    return statistics.mean(map(statistics.mean, hits.values()))


def mean_reciprocal_rank(folder, options):
    """Of the report that each duplicate was closed for, among all the others."""
    with bowsql.connect(":memory:") as corpus:
        corpus.build(folder / "hadoop_bugs.parquet", **options)
        ranks = [
            next((row.rank for row in corpus.similar(id, None) if row.id == original), np.inf)
            for id, original in rows(folder / "hadoop_duplicates.parquet", "id", "duplicate_id")
        ]
    return np.mean(1 / np.array(ranks))


def quality(arguments):
    folder = arguments.corpora
    print_header("Settings", "abt_buy first", "abt_buy `--mutual` F1", "amazon_google first", "names first")
    for name, settings in LINKING.items():
        figures = *product_figures(folder, "abt_buy", settings), product_figures(folder, "amazon_google", settings)[0]
        print_row(name, *(f"{figure:.3f}" for figure in (*figures, mean_over_tasks(folder, settings))))
    print()
    print_header("Analysed", "hadoop_duplicates, mean reciprocal rank")
    for name, options in FIELDS.items():
        print_row(name, f"{mean_reciprocal_rank(folder, options):.3f}")


def margins(arguments):
    print_header("Products", "Least margin", "Rows accepted", "Right, of those")
    for name in ("abt_buy", "amazon_google"):
        best, _, links = product_matches(arguments.corpora, name, {"preset": "names"})
        for least in (0, 0.02, 0.05, 0.1, 0.2):
            right = [(row.source_id, row.id) in links for row in best if row.id is not None and row.margin >= least]
            print_row(name, least, f"{len(right) / len(best):.0%}", f"{statistics.mean(right):.1%}")


def records(folder):
    """Each benchmark's two lists as one, in rows of a name, its task, and the record that it stands for."""
    variants = rows(folder / "names_variants.parquet", "body", "task", "true_id")
    tasks = {task for _, task, _ in variants}
    yield "names", [row for row in rows(folder / "names.parquet", "body", "task", "id") if row[1] in tasks] + variants
    left_of = dict(rows(folder / "abt_buy_links.parquet", "right_id", "left_id"))
    left, right = (rows(folder / f"abt_buy_{side}.parquet", "name", "id") for side in ("left", "right"))
    yield (
        "abt_buy",
        [(name, "products", id) for name, id in left] + [(name, "products", left_of[id]) for name, id in right],
    )


def repeats(arguments):
    """A copy is right if it stands for the same record as its group's representative."""
    print_header("Lists", "`--min-similarity`", "Copies", "Right, of those", "Found, of the true copies")
    for name, listed in records(arguments.corpora):
        bodies, tasks, truth = zip(*listed, strict=True)
        with bowsql.connect(":memory:") as corpus:
            names = pa.table({"id": range(len(bodies)), "body": bodies, "task": tasks})
            corpus.build(names, preset="names", partition_by="task")
            for least in ("auto", 0.9, 0.8, 0.5):
                copies = [row for row in corpus.duplicates(least) if row.id != row.group_id]
                right = sum(truth[row.id] == truth[row.group_id] for row in copies)
                shares = right / len(copies), right / (len(truth) - len(set(truth)))
                print_row(name, least, f"{len(copies):,}", *(f"{share:.0%}" for share in shares))


def speed(arguments):
    names = arguments.corpora / "names.parquet"
    print_header("Job", "bowsql", "string_grouper", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        for job, (options, threshold, most) in JOBS.items():
            peer = [arguments.peer, "-c", PEER, names, Path(folder, "pairs.parquet"), threshold, most]
            turns = [
                (build(names, Path(folder, "names.duckdb"), "--preset=names", *options).seconds, run(peer).seconds)
                for _ in range(arguments.runs)
            ]
            times = (f"{statistics.median(side):.1f} s" for side in zip(*turns, strict=True))
            print_row(job, *times, f"{statistics.median(theirs / own for own, theirs in turns):.1f}")


def million(arguments):
    """Made-up names: the first half of one real name's words, and the second half of another's."""
    words = [name.split() for (name,) in rows(arguments.corpora / "names.parquet", "body")]
    drawn = np.random.default_rng(0).integers(len(words), size=(1_000_000, 2)).tolist()
    names = [" ".join(words[a][: (len(words[a]) + 1) // 2] + words[b][len(words[b]) // 2 :]) for a, b in drawn]
    with tempfile.TemporaryDirectory() as folder:
        pq.write_table(pa.table({"body": names}), source := Path(folder, "names.parquet"))
        done = build(source, Path(folder, "names.duckdb"), "--preset=names")
    print(f"A million names: {done.seconds:.0f} s, {done.gigabytes:.2f} GB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (quality, margins, repeats, speed, million)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("part", nargs="?", choices=parts, default="quality")
    parser.add_argument("--peer", default=sys.executable)
    parser.add_argument("--runs", type=int, default=2)
    arguments = parser.parse_args()
    parts[arguments.part](arguments)
