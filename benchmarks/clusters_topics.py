"""Quality and whole-command time of `cluster` and `topics`, beside scikit-learn.

python benchmarks/clusters_topics.py CORPORA_FOLDER [--only bbc] [--seeds 3] [--no-times]
python benchmarks/clusters_topics.py CORPORA_FOLDER --changes

Quality is the normalised mutual information (NMI) between the corpus's labels and each document's cluster or strongest
topic. bowsql's command is timed on a built corpus, and its build separately. The peer starts from the text, as it must.
Its hierarchy needs an N-by-N array: about 5 GB on newsgroups.

--changes gives the share of documents that keep their cluster's number as newsgroups grows by 1% three times, and the
time of `cluster` on 2,000 of its documents in 500 partitions.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from timing import timed

CLASSES = {"bbc": 5, "newsgroups": 20, "german_news": 9}
LANGUAGES = {"german_news": "german"}
# Each job's arguments, and scikit-learn's route to the same end if it has one.
JOBS = {
    "cluster -k {k}": "kmeans",
    "cluster": None,
    "cluster --algorithm hierarchical -k {k}": "ward",
    "cluster --algorithm hierarchical --linkage average -k {k}": "average",
    "cluster --algorithm markov": None,
    "topics -k {k}": "nmf",
}
GROUPS = {
    "cluster": "select id, coalesce(cluster, 0) as found from clusters",
    "topics": """
        select id, coalesce(arg_max(topic, weight), 0) as found
        from documents left join document_topics using (id) group by id
    """,
}


def peer(method, source, k, seed, language, output):
    from sklearn.feature_extraction.text import TfidfVectorizer

    k, seed = int(k), int(seed)
    documents = pq.read_table(source, columns=["id", "body"])
    stop_words = "english" if language == "english" else None
    tfidf = TfidfVectorizer(sublinear_tf=True, stop_words=stop_words, min_df=2, max_df=0.5)
    vectors = tfidf.fit_transform(documents["body"].to_pylist())
    if method == "kmeans":
        from sklearn.cluster import KMeans

        found = KMeans(k, random_state=seed).fit_predict(vectors)
    elif method == "nmf":
        from sklearn.decomposition import NMF

        found = NMF(k, random_state=seed).fit_transform(vectors).argmax(axis=1)
    else:
        found = peer_hierarchy(vectors, method, k)
    pq.write_table(pa.table({"id": documents["id"], "found": found}), output)


def peer_hierarchy(vectors, linkage, k):
    """scikit-learn's own class would make the vectors dense, so the distances go to SciPy, which it calls."""
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform
    from sklearn.metrics import pairwise_distances_chunked

    blocks = pairwise_distances_chunked(vectors, metric="cosine", working_memory=128)
    distances = squareform(filled(blocks, vectors.shape[0]), checks=False)
    merges = hierarchy.linkage((2 * distances) ** 0.5 if linkage == "ward" else distances, linkage)
    return hierarchy.fcluster(merges, k, "maxclust")


def filled(blocks, size):
    import numpy as np

    square, first = np.empty((size, size), np.float32), 0
    for block in blocks:
        square[first : first + len(block)] = block
        first += len(block)
    return square


def quality(source, output):
    from sklearn.metrics import normalized_mutual_info_score

    both = pq.read_table(source, columns=["id", "label"]).join(pq.read_table(output), "id")
    return normalized_mutual_info_score(both["label"].to_pylist(), both["found"].to_pylist())


def summary(runs, with_times):
    """The NMI of seed 0, with the range over all seeds, and the median time."""
    if not runs:
        return ["", ""]
    scores, seconds = zip(*runs, strict=True)
    spread = f" ({min(scores):.3f} to {max(scores):.3f})" * (len(scores) > 1)
    return [f"{scores[0]:.3f}{spread}", f"{statistics.median(seconds):.1f} s" * with_times]


def measure(name, folder, scratch, seeds, with_times):
    source, output = folder / f"{name}.parquet", scratch / "found.parquet"
    k, language = CLASSES[name], LANGUAGES.get(name, "english")

    def bowsql(*arguments):
        return timed("-m", "bowsql", *arguments, "--db", scratch / f"{name}.duckdb", "--quiet")

    seconds = bowsql("build", source, "--language", language)
    yield [name, "`build`", "", f"{seconds:.1f} s" * with_times, "", ""]
    for job, method in JOBS.items():
        arguments = job.format(k=k).split()
        ours, theirs = [], []
        for seed in range(1 if "--algorithm" in arguments else seeds):
            seconds = bowsql(*arguments, "--seed", seed, "--afresh")
            bowsql("sql", GROUPS[arguments[0]], "--output", output)
            ours.append((quality(source, output), seconds))
            if method:
                seconds = timed(__file__, "--peer", method, source, k, seed, language, output)
                theirs.append((quality(source, output), seconds))
        yield [name, f"`{' '.join(arguments)}`", *summary(ours, with_times), *summary(theirs, with_times)]


def print_changes(source, scratch):
    import numpy as np

    import bowsql

    documents = pq.read_table(source, columns=["id", "body"])
    documents, step = documents.take(np.random.default_rng(0).permutation(len(documents))), len(documents) // 100
    with bowsql.connect(":memory:") as corpus:
        corpus.build(documents.slice(3 * step))
        corpus.cluster(20)
        first = set(map(tuple, corpus.sql("select id, cluster from clusters")))
        for night in range(3):
            corpus.add(documents.slice(night * step, step))
            corpus.cluster(20)
            kept = first & set(map(tuple, corpus.sql("select id, cluster from clusters")))
            print(f"After add {night + 1}, {len(kept) / len(first):.1%} have their first number.", flush=True)
    database = scratch / "partitions.duckdb"
    with bowsql.connect(database) as corpus:
        corpus.build(documents.slice(0, 2000).append_column("tenant", [np.arange(2000) % 500]), partition_by="tenant")
    print(f"500 partitions take {timed('-m', 'bowsql', 'cluster', '--db', database, '--quiet'):.1f} s.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", choices=CLASSES, action="append")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--no-times", action="store_true", help="quality only, as on a busy machine")
    parser.add_argument("--changes", action="store_true")
    arguments = parser.parse_args()

    if arguments.changes:
        with tempfile.TemporaryDirectory() as scratch:
            print_changes(arguments.corpora / "newsgroups.parquet", Path(scratch))
        return
    print("| Corpus | Command | NMI | Time | scikit-learn's NMI | Its time |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.only or CLASSES:
            for row in measure(name, arguments.corpora, Path(scratch), arguments.seeds, not arguments.no_times):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    peer(*sys.argv[2:]) if sys.argv[1:2] == ["--peer"] else main()
