"""Quality and whole-command time of `duplicates`, `recommend` and `summarize`, beside scikit-learn.

python benchmarks/duplicates_recommend_summarize.py CORPORA_FOLDER [--only duplicates] [--no-times] [--articles 300]

bowsql's command is timed on a built corpus, and its build separately. The peer starts from the text, as it must.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from timing import timed

THRESHOLD = 0.9
# Model-written.
TICKET = (
    "Thank you for contacting the service desk. Your request has been logged and assigned to the network operations "
    "team, who aim to reply within two working days. Please quote the reference below in further correspondence, and "
    "do not answer this automatic message, because the mailbox is not monitored. Urgent faults affecting several "
    "people should be reported by telephone. Guides to passwords, printers, wireless access and remote working are on "
    "the intranet. We value feedback and will send a short survey once the case is closed. Reference:"
)


def bowsql_command(database, *arguments):
    return timed("-m", "bowsql", *arguments, "--db", database, "--quiet")


def peer_command(job, *arguments):
    return timed(__file__, "--peer", job, *arguments)


def peer_vectors(bodies):
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english")
    return vectorizer, vectorizer.fit_transform(bodies)


def peer_duplicates(source, output, threshold):
    """Every pair above the threshold, then connected components."""
    from scipy.sparse.csgraph import connected_components
    from sklearn.neighbors import radius_neighbors_graph

    _, vectors = peer_vectors(read(source, "body"))
    graph = radius_neighbors_graph(vectors, 1 - float(threshold), metric="cosine", n_jobs=-1)
    labels = connected_components(graph, directed=False)[1]
    first = np.unique(labels, return_index=True)[1][labels]
    is_copy = first != np.arange(len(first))
    scores = np.asarray(vectors[is_copy].multiply(vectors[first[is_copy]]).sum(axis=1)).ravel()
    pq.write_table(pa.table({"group_id": first[is_copy], "similarity": scores}), output)


def peer_recommend(source):
    _, vectors = peer_vectors(read(source, "body"))
    print(peer_recommended(vectors, [0, 1, 2], [3]))


def peer_recommended(vectors, liked, unliked):
    profile = vectors[liked].mean(axis=0) - (0.5 * vectors[unliked].mean(axis=0) if unliked else 0)
    scores = vectors @ np.asarray(profile).ravel()
    scores[liked + unliked] = -np.inf
    return np.argsort(-scores)[:10]


def peer_summarize(source):
    bodies = read(source, "body")
    print(peer_summary(peer_vectors(bodies)[0], bodies[0], 3))


def peer_summary(vectorizer, body, n):
    """The sentences with the highest cosine to the article."""
    sentences = re.split(r'(?<=[.!?])\s+|(?<=[.!?]")\s+', body)
    vectors = vectorizer.transform([body, *sentences])
    scores = (vectors[1:] @ vectors[0].T).toarray().ravel()
    return " ".join(sentences[number] for number in sorted(np.argsort(-scores)[:n]))


def read(source, column):
    return pq.read_table(source, columns=[column])[column].to_pylist()


def words_of(text):
    return re.findall(r"\w+", text.lower())


def rouge_1(words, reference):
    """The F1 of the shared words, each counted as often as both hold it."""
    return 2 * (Counter(words) & Counter(reference)).total() / (len(words) + len(reference))


def measure_duplicates(corpora, folder, arguments):
    def describe(groups, scores):
        return (
            f"copies {len(scores):,}; groups {len(set(groups)):,}; "
            f"largest {max(Counter(groups).values(), default=0) + 1:,}; weakest member {min(scores, default=1):.3f}"
        )

    news = read(corpora / "newsgroups.parquet", "body")
    made = {
        "10,000 identical": [TICKET] * 10_000,
        "newsgroups and 10,000 templated": news + [f"{TICKET} T{number}" for number in range(10_000)],
    }
    sources = {name: corpora / f"{name}.parquet" for name in ("bbc", "newsgroups", "imdb")}
    for name, bodies in made.items():
        sources[name] = folder / f"{len(bodies)}.parquet"
        pq.write_table(pa.table({"id": range(len(bodies)), "body": bodies}), sources[name])
    for name, source in sources.items():
        database, output = folder / f"duplicates_{source.stem}.duckdb", folder / "groups.parquet"
        # A ticket number is a rare word, so two tickets score only about 0.6.
        threshold = 0.5 if "templated" in name else THRESHOLD
        build = bowsql_command(database, "build", source)
        ours = bowsql_command(database, "duplicates", "--min-similarity", threshold, "--output", output)
        rows = [row for row in pq.read_table(output).to_pylist() if row["id"] != row["group_id"]]
        found = describe([row["group_id"] for row in rows], [row["similarity"] for row in rows])
        bowsql_command(database, "duplicates", "--min-similarity", threshold, "--no-as-written", "--output", output)
        alone = sum(row["id"] != row["group_id"] for row in pq.read_table(output).to_pylist())
        theirs, peer = None, "not run"
        if not arguments.no_times and (name != "imdb" or arguments.slow_peer):
            theirs = peer_command("duplicates", source, output, threshold)
            peer = describe(read(output, "group_id"), read(output, "similarity"))
        yield (
            f"duplicates at {threshold}, {name}",
            found,
            peer,
            f"copies by the cosine alone {alone:,}",
            build,
            ours,
            theirs,
        )


def measure_recommend(corpora, folder, arguments):
    """A reader likes three posts of one newsgroup, and then rejects the first wrong suggestion."""
    import bowsql

    source, database = corpora / "newsgroups.parquet", folder / "recommend.duckdb"
    build = bowsql_command(database, "build", source)
    ids, labels = read(source, "id"), np.array(read(source, "label"))
    places = {id: place for place, id in enumerate(ids)}
    _, vectors = peer_vectors(read(source, "body"))
    random = np.random.default_rng(0)
    readers = [
        random.choice(np.flatnonzero(labels == label), 3, replace=False).tolist()
        for label in np.unique(labels)
        for _ in range(5)
    ]

    def precisions(recommended):
        before, after = [], []
        for liked in readers:
            first = np.array(recommended(liked, []))
            wrong = first[labels[first] != labels[liked[0]]][:1].tolist()
            before.append(np.mean(labels[first] == labels[liked[0]]))
            after.append(np.mean(labels[recommended(liked, wrong) if wrong else first] == labels[liked[0]]))
        return f"{np.mean(before):.3f}; after one --unlike {np.mean(after):.3f}"

    with bowsql.connect(database) as corpus:

        def recommended(liked, unliked):
            found = corpus.recommend([ids[place] for place in liked], unlike=[ids[place] for place in unliked])
            return [places[row.id] for row in found]

        found = precisions(recommended)
    peer = precisions(lambda liked, unliked: peer_recommended(vectors, liked, unliked))
    ours = bowsql_command(database, "recommend", *ids[:3], "--unlike", ids[3])
    theirs = None if arguments.no_times else peer_command("recommend", source)
    yield "recommend, newsgroups: precision at 10", found, peer, "chance 0.05", build, ours, theirs


def measure_summarize(corpora, folder, arguments):
    import bowsql

    source, database = corpora / "bbc.parquet", folder / "summarize.duckdb"
    build = bowsql_command(database, "build", source)
    articles = pq.read_table(source).to_pylist()
    vectorizer, _ = peer_vectors([article["body"] for article in articles])
    sample = np.random.default_rng(0).permutation(articles)[: arguments.articles]
    scores = []
    with bowsql.connect(database) as corpus:
        for article in sample:
            summary = words_of(" ".join(row.sentence for row in corpus.summarize(article["id"])))
            peer = words_of(peer_summary(vectorizer, article["body"], 3))
            opening = words_of(article["body"])[: len(summary)]
            scores.append([rouge_1(words, words_of(article["summary"])) for words in (summary, peer, opening)])
    found, peer, opening = (f"{mean:.3f}" for mean in np.mean(scores, axis=0))
    ours = bowsql_command(database, "summarize", articles[0]["id"])
    theirs = None if arguments.no_times else peer_command("summarize", source)
    job = f"summarize, {len(sample):,} of bbc: ROUGE-1 F1"
    yield job, found, peer, f"as many opening words {opening}", build, ours, theirs


MEASURES = {"duplicates": measure_duplicates, "recommend": measure_recommend, "summarize": measure_summarize}
PEERS = {"duplicates": peer_duplicates, "recommend": peer_recommend, "summarize": peer_summarize}


def main():
    if sys.argv[1:2] == ["--peer"]:
        PEERS[sys.argv[2]](*sys.argv[3:])
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", choices=MEASURES)
    parser.add_argument("--no-times", action="store_true", help="quality alone")
    parser.add_argument("--slow-peer", action="store_true", help="also let scikit-learn look for duplicates in imdb")
    parser.add_argument("--articles", type=int, help="summarize a sample of this size")
    arguments = parser.parse_args()

    print("| Job | bowsql | scikit-learn | Baseline | Build (s) | Command (s) | scikit-learn (s) |")
    print("|---|---|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name in [arguments.only] if arguments.only else MEASURES:
            for row in MEASURES[name](arguments.corpora, Path(folder), arguments):
                times = ["" if arguments.no_times or seconds is None else f"{seconds:.2f}" for seconds in row[4:]]
                print(f"| {' | '.join([*row[:4], *times])} |", flush=True)


if __name__ == "__main__":
    main()
