"""The report's time, size and map beside the usual route: TF-IDF, neighbours, k-means, NMF, t-SNE and a plotly page.

Usage: python benchmarks/report.py CORPORA [NAME...]

Each route is a process of its own that starts from the Parquet file, and both map 5,000 documents at most. A map's
quality is the share of a dot's ten nearest dots that have its label.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from sklearn.neighbors import NearestNeighbors
from timing import timed

NAMES = ["bbc", "newsgroups"]
SAMPLE = 5_000


def usual_route(source: Path, page: Path) -> None:
    import plotly.graph_objects as go
    from sklearn.cluster import KMeans
    from sklearn.decomposition import NMF, TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.manifold import TSNE
    from sklearn.preprocessing import normalize

    table = pq.read_table(source)
    weights = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(table["body"].to_pylist())
    sample = np.random.default_rng(0).permutation(len(table))[:SAMPLE]
    NearestNeighbors(n_neighbors=9, metric="cosine").fit(weights).kneighbors(weights[sample])
    NMF(10, random_state=0).fit(weights)
    points = normalize(TruncatedSVD(50, random_state=0).fit_transform(weights))
    clusters = KMeans(20, random_state=0).fit_predict(points)
    places = TSNE(random_state=0).fit_transform(points[sample])
    titles, labels = (table[name].take(sample).to_pylist() for name in ("title", "label"))
    dots = go.Scatter(x=places[:, 0], y=places[:, 1], mode="markers", text=titles, marker_color=clusters[sample])
    go.Figure(dots).write_html(page)
    page.with_suffix(".json").write_text(json.dumps([places.tolist(), labels]))


def map_of(page: Path) -> tuple[list, list]:
    data = json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', page.read_text(encoding="utf-8"))[1])
    labels = data["colorings"][-1]["values"]
    dots = [(doc["at"], label) for doc, label in zip(data["documents"], labels, strict=False) if doc["at"]]
    return [place for place, _ in dots], [label for _, label in dots]


def agreement(places: list, labels: list) -> float:
    nearest = NearestNeighbors(n_neighbors=10).fit(places).kneighbors(return_distance=False)
    return float((np.array(labels)[nearest] == np.array(labels)[:, None]).mean())


def measure(source: Path, folder: Path) -> str:
    ours, theirs, shared = folder / "ours.html", folder / "theirs.html", ["--db", folder / "corpus.duckdb", "--quiet"]
    build = timed("-m", "bowsql", "build", source, "--keep", "label", *shared)
    report = timed("-m", "bowsql", "report", "--output", ours, "--color", "label", *shared)
    usual = timed(__file__, "--usual-route", source, theirs)
    qualities = agreement(*map_of(ours)), agreement(*json.loads(theirs.with_suffix(".json").read_text()))
    cells = [f"{value:.1f}" for value in (ours.stat().st_size / 1e6, report, build + report, usual)]
    return f"| {' | '.join([source.stem, *cells, *(f'{value:.3f}' for value in qualities)])} |"


def main(corpora: str, *names: str) -> None:
    print("| Corpus | Page, MB | Report, s | With the build, s | scikit-learn, s | Map quality | scikit-learn's |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in names or NAMES:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(Path(corpora) / f"{name}.parquet", Path(folder)), flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if sys.argv[1] == "--usual-route":
        usual_route(*map(Path, sys.argv[2:]))
    else:
        main(*sys.argv[1:])
