"""`classify` and `predict` beside scikit-learn's usual route: quality on the test rows, and whole-command time.

python benchmarks/classify_predict.py CORPORA_FOLDER [--repeats 3] [--later]

The test rows' label is null in the corpus. A corpus without a split of its own is tested on a seeded third.
bowsql's time is one command on a built corpus: it measures itself on held-out documents, learns, and stores the model
and the predictions. scikit-learn's is one process that reads the texts, vectorises, fits once and writes predictions.

--later measures a stored model instead: 9% of the corpus arrives unlabelled, in three adds under standing weights.
Its predictions are compared with those of a model that is learned after a new build.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from timing import print_header, print_row, run


class Job(NamedTuple):
    command: str
    corpus: str
    column: str = "label"
    language: str = "english"


JOBS = [
    Job("classify", "newsgroups"),
    Job("classify", "imdb"),
    Job("classify", "bbc"),
    Job("classify", "companies_wikipedia"),
    Job("classify", "german_news", language="german"),
    Job("classify", "chinese_reviews"),
    Job("predict", "imdb", "rating"),
]
OPTION = {"classify": "--label", "predict": "--target"}
BOWSQL = [sys.executable, "-m", "bowsql"]


def peer(command, source, output):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    table = pq.read_table(source)
    known, asked = table.filter(pc.field("answer").is_valid()), table.filter(pc.field("answer").is_null())
    model = make_pipeline(TfidfVectorizer(), LinearSVC(random_state=0) if command == "classify" else Ridge())
    model.fit(known["body"].to_pylist(), known["answer"].to_pylist())
    pq.write_table(pa.table({"id": asked["id"], "prediction": model.predict(asked["body"].to_pylist())}), output)


def hide_test_answers(folder, job, source):
    """Write the corpus without its test rows' answers. Returns the training answers, and the test answers by id."""
    table = pq.read_table(folder / f"{job.corpus}.parquet").filter(pc.field(job.column).is_valid())
    has_split = "split" in table.column_names
    hidden = table["split"].to_numpy() == "test" if has_split else np.random.default_rng(0).random(len(table)) < 1 / 3
    answers = table[job.column]
    pq.write_table(table.select(["id", "body"]).append_column("answer", pc.if_else(hidden, None, answers)), source)
    truth = zip(table["id"].filter(hidden).to_pylist(), answers.filter(hidden).to_pylist(), strict=True)
    return answers.filter(~hidden).to_numpy(), dict(truth)


def seconds(command, repeats=1):
    return min(run(command).seconds for _ in range(repeats))


def figures(job, truth, predictions):
    """A null prediction is a wrong label."""
    actual, guessed = np.array(list(truth.values())), np.array([predictions[id] for id in truth])
    if job.command == "classify":
        return {"accuracy": np.mean(actual == guessed)}
    errors = actual - guessed
    return {"RMSE": np.sqrt(np.mean(errors**2)), "mean absolute error": np.mean(np.abs(errors))}


def read_predictions(path):
    return {row["id"]: row["prediction"] for row in pq.read_table(path).to_pylist()}


def measure(folder, job, scratch, repeats):
    source, ours, theirs = (scratch / f"{name}.parquet" for name in ("source", "ours", "theirs"))
    training, truth = hide_test_answers(folder, job, source)
    shared = ["--db", scratch / "corpus.duckdb", "--quiet"]
    times = [
        seconds([*BOWSQL, "build", source, "--keep", "answer", "--language", job.language, *shared]),
        seconds([*BOWSQL, job.command, OPTION[job.command], "answer", "--output", ours, *shared], repeats),
        seconds([sys.executable, __file__, "--peer", job.command, source, theirs], repeats),
    ]
    values, counts = np.unique(training, return_counts=True)
    trivial = values[counts.argmax()] if job.command == "classify" else training.mean()
    rivals = read_predictions(ours), read_predictions(theirs), dict.fromkeys(truth, trivial)
    results = [figures(job, truth, predictions) for predictions in rivals]
    for name in results[0]:
        cells = [f"`{job.command}` {job.corpus} {job.column}", name, *(f"{result[name]:.4f}" for result in results)]
        print(f"| {' | '.join(cells + [f'{each:.2f}' for each in times])} |", flush=True)


def measure_later(folder, job):
    import bowsql

    table = pq.read_table(folder / f"{job.corpus}.parquet", columns=["id", "body", job.column])
    table = table.filter(pc.field(job.column).is_valid())
    table = table.take(np.random.default_rng(0).permutation(len(table)))
    night = len(table) * 3 // 100
    later = table.slice(0, 3 * night)
    truth, results = dict(zip(later["id"].to_pylist(), later[job.column].to_pylist(), strict=True)), []
    with bowsql.connect(":memory:") as corpus:
        learn = getattr(corpus, job.command)
        corpus.build(table.slice(len(later)), keep=job.column, language=job.language)
        learn(job.column)
        for first in range(0, len(later), night):
            corpus.add(later.slice(first, night).drop_columns(job.column))
        results.append(learn(show="predictions"))
        corpus.build()
        results.append(learn(job.column))
    stored, retrained = (figures(job, truth, {row.id: row.prediction for row in rows}) for rows in results)
    for name in stored:
        what = f"`{job.command}` {job.corpus} {job.column}"
        print_row(what, f"{len(later):,}", name, f"{stored[name]:.4f}", f"{retrained[name]:.4f}")


def main():
    if sys.argv[1:2] == ["--peer"]:
        peer(*sys.argv[2:])
        return
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--repeats", type=int, default=3, help="the best time of this many runs counts")
    parser.add_argument("--later", action="store_true", help="a stored model on added documents, beside a new one")
    parser.add_argument("--only", nargs="+", metavar="CORPUS", help="only these corpora")
    arguments = parser.parse_args()
    jobs = [job for job in JOBS if job.corpus in (arguments.only or [job.corpus])]
    if arguments.later:
        print_header("Job", "Added", "Measure", "Stored model", "Learned again")
        for job in jobs:
            measure_later(arguments.corpora, job)
        return
    print("| Job | Measure | bowsql | scikit-learn | Baseline | Build, s | Command, s | scikit-learn, s |")
    print("| --- | --- |" + " ---: |" * 6)
    for job in jobs:
        with tempfile.TemporaryDirectory() as scratch:
            measure(arguments.corpora, job, Path(scratch), arguments.repeats)


if __name__ == "__main__":
    main()
