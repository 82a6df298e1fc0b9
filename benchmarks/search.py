"""`search`, `bow_search` and `match --by bm25`, beside bm25s.

python benchmarks/search.py quality CORPORA_FOLDER
python benchmarks/search.py single|bulk FILE.parquet [--postgres]

quality: on cranfield and scifact, nDCG@10, and how often `bow_search` gives the command's ten documents.
single:  the median time of one query on an open corpus.
bulk:    10,000 queries as a whole process, with each side's index already on disk.

A query is three words, other than stop words, drawn from one document. So common words are as common as in the text.
"""

import argparse
import random
import re
import statistics
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from timing import BOWSQL, HERE, median_seconds, print_header, print_row, run

SINGLE_QUERIES, BULK_QUERIES, ROUNDS = 100, 10_000, 3
# The peer's whole process. It takes the folder of the index, the queries and the output.
BM25S_IN_BULK = """
import sys, bm25s, Stemmer, pyarrow as pa, pyarrow.parquet as pq
index = bm25s.BM25.load(sys.argv[1], mmap=True)
texts = pq.read_table(sys.argv[2])["body"].to_pylist()
words = bm25s.tokenize(texts, stemmer=Stemmer.Stemmer("english"), return_ids=False, show_progress=False)
found, scores = index.retrieve(words, k=10, n_threads=-1, show_progress=False)
pq.write_table(pa.table({"id": found.ravel(), "score": scores.ravel()}), sys.argv[3])
"""


def quality(folder):
    from quality import DISCOUNTS

    import bowsql

    print_header(
        "Corpus", "`search`", "`bow_search`", "Same ten documents", "`--by subject`", "`bow_search_by_subject`"
    )
    for name in ("cranfield", "scifact"):
        relevant = defaultdict(set)
        for row in pq.read_table(folder / f"{name}_qrels.parquet").to_pylist():
            if row.get("grade", 1) > 0:
                relevant[row["query_id"]].add(row["doc_id"])
        queries = [row for row in pq.read_table(folder / f"{name}_queries.parquet").to_pylist() if relevant[row["id"]]]

        def ndcg(rankings, queries=queries, relevant=relevant):
            gains = (
                sum(discount for id, discount in zip(ranking, DISCOUNTS, strict=False) if id in relevant[query["id"]])
                / DISCOUNTS[: len(relevant[query["id"]])].sum()
                for query, ranking in zip(queries, rankings, strict=True)
            )
            return f"{statistics.mean(gains):.4f}"

        with bowsql.connect(":memory:") as corpus:
            corpus.build(folder / f"{name}.parquet")
            corpus.related()
            found = []
            for by, function in (("bm25", "bow_search"), ("subject", "bow_search_by_subject")):
                found.append([[row.id for row in corpus.search(query["body"], by=by)] for query in queries])
                found.append([[row.id for row in corpus.sql(_call(function, query["body"]))] for query in queries])
        same = statistics.mean(set(a) == set(b) for a, b in zip(found[0], found[1], strict=True))
        print_row(name, *map(ndcg, found[:2]), f"{same:.1%}", *map(ndcg, found[2:]))


def single(source, database, folder):
    import bm25s
    import Stemmer

    import bowsql

    queries, stemmer = _queries(source, SINGLE_QUERIES), Stemmer.Stemmer("english")
    with bowsql.connect(database) as corpus:
        times = {"`search`": median_seconds(corpus.search, queries)}
    with _client(database) as client:
        times["`bow_search`"] = median_seconds(lambda q: client.execute(_call("bow_search", q)).fetchall(), queries)
    index = bm25s.BM25.load(folder / "index")

    def ask(query):
        words = bm25s.tokenize(query, stemmer=stemmer, return_ids=False, show_progress=False)
        index.retrieve(words, k=10, show_progress=False)

    times["bm25s"] = median_seconds(ask, queries)
    print_header(*times)
    print_row(*(f"{seconds * 1000:.1f} ms" for seconds in times.values()))


def bulk(source, database, folder):
    queries, output = folder / "queries.parquet", folder / "found.parquet"
    pq.write_table(pa.table({"body": _queries(source, BULK_QUERIES)}), queries)
    ours = [*BOWSQL, "match", queries, "--by", "bm25", "--db", database, "--quiet", "--output", output]
    theirs = [sys.executable, "-c", BM25S_IN_BULK, folder / "index", queries, output]
    # The first run may compile the kernel.
    run(ours)
    rounds = [(run(ours).seconds, run(theirs).seconds) for _ in range(ROUNDS)]
    print_header("`match --by bm25`", "bm25s", "Ratio")
    medians = (f"{statistics.median(side):.2f} s" for side in zip(*rounds, strict=True))
    print_row(*medians, f"{statistics.median(b / a for a, b in rounds):.2f}")


def _queries(source, count):
    from bowsql.text.stop_words import ENGLISH

    chance, stop_words = random.Random(0), {*ENGLISH.split(), "br"}
    bodies = pq.read_table(source, columns=["body"])["body"].to_pylist()
    drawn = (
        [w for w in re.findall("[a-z]{2,}", body.lower()) if w not in stop_words]
        for body in chance.choices(bodies, k=2 * count)
    )
    return [" ".join(chance.sample(words, 3)) for words in drawn if len(words) >= 3][:count]


def _call(function, text):
    quoted = text.replace("'", "''")
    return f"select * from {function}('{quoted}', 10)"


def _client(database):
    if isinstance(database, Path):
        import duckdb

        return duckdb.connect(database, read_only=True)
    import psycopg

    return psycopg.connect(database, autocommit=True)


def _prepare(source, database, folder):
    """No query here reads the stored pairs, so few are kept."""
    import bm25s
    import Stemmer

    run([*BOWSQL, "build", source, "--db", database, "--min-similarity", "0.99", "--quiet"])
    bodies, index = pq.read_table(source, columns=["body"])["body"].to_pylist(), bm25s.BM25(k1=1.2)
    index.index(bm25s.tokenize(bodies, stemmer=Stemmer.Stemmer("english"), show_progress=False), show_progress=False)
    index.save(folder / "index")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["quality", "single", "bulk"])
    parser.add_argument("path", type=Path)
    parser.add_argument("--postgres", action="store_true", help="on a throwaway PostgreSQL, in place of DuckDB")
    arguments = parser.parse_args()
    if arguments.measure == "quality":
        quality(arguments.path)
        return
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database = folder / "corpus.duckdb"
        if arguments.postgres:
            sys.path.append(str(HERE.parent / "tests"))
            from servers import postgres_server

            owner = stack.enter_context(postgres_server())
            database = owner("postgres")
        _prepare(arguments.path, database, folder)
        if arguments.postgres:
            with _client(database) as client:
                client.execute("vacuum analyze")
        {"single": single, "bulk": bulk}[arguments.measure](arguments.path, database, folder)


if __name__ == "__main__":
    main()
