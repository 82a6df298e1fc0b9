import gzip
import io
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bowsql.errors import SourceError
from bowsql.sources import SourceOptions, read

PAGE = """<title>Owls &amp; elk</title><style>p {}</style>
<h1>Birds</h1><p>un<b>believ</b>able<br>owls</p><script>var x</script><div hidden><svg></svg>no</div><li>a<li>b"""


def test_markdown_keeps_a_links_text_and_not_its_address(write, load):
    code = "cells[i](a.b), `[x](y)`\n```\n[x](y)\n```\n"
    text = f'# [Foxes](a.md)\n{code}见[dens](https://x.org/Den_(fox) "Dens"), ![a cub](img/cub.png)![[pasted.png]].'
    (document,) = load(write("fox.md", text)).to_pylist()
    assert (document["title"], document["body"]) == ("Foxes", f"# Foxes\n{code}见dens, a cub.")


def test_markdown_loses_its_html_but_not_what_only_looks_like_it(write, load):
    kept = "List<String>, <your name>, a<b and c>d, `<br>`, <!-- unclosed"
    text = f"<details open>un<b>believ</b>able<br/>owls<!-- to\ndo -->[<img src='a.png' width=9>](a.md)</details>{kept}"
    (document,) = load(write("owl.md", text)).to_pylist()
    assert document["body"].split() == ["unbelievable", "owls", *kept.split()]


@pytest.mark.parametrize(
    "kept",
    [
        "Comments open with <!-- in HTML.\n\nText\n\nA --> B",
        "~~~\n<div class=a><!-- b --></div>\n~~~",
        "\t```\n>>> ```\n<br>\n\t```",
        "- ````md\n  ```\n  <br>\n  ````",
        "```one line```",
        "A fence is ```\nand \\<b> is bold",
    ],
)
def test_markdown_keeps_code_and_stray_marks_and_reads_on(write, load, kept):
    text = f'--- \ntitle: The <table> tag\n---\n{kept}\n<img alt="An owl" src=a.png hidden>[den](https://x.org)'
    (document,) = load(write("owl.md", text)).to_pylist()
    assert (document["title"], document["body"]) == ("The <table> tag", f"{kept}\n An owl den")


def test_a_folder_of_documents(write, tmp_path):
    write("notes/fox.txt", "\ufeffred fox")
    write("notes/deep/hen.md", "# Hens\nblue hen")
    write("notes/deep/post.md", '---\ntitle: "A post"\n---\nwords')
    write("notes/owl.HTML", PAGE)
    write("notes/zip.txt.gz", gzip.compress(b"elk"))
    write("notes/.git/config", "hidden")
    write("notes/logo.png", b"\x89PNG")
    (tmp_path / "notes/deep/loop").symlink_to(tmp_path / "notes")
    documents = read([tmp_path / "notes"], SourceOptions())
    assert [tuple(row.values()) for batch in documents.batches() for row in batch.to_pylist()] == [
        ("deep/hen.md", "Hens", "# Hens\nblue hen"),
        ("deep/post.md", "A post", "words"),
        ("fox.txt", "fox", "red fox"),
        ("owl.HTML", "Owls & elk", "Birds\nunbelievable\nowls\na\nb"),
        ("zip.txt.gz", "zip", "elk"),
    ]
    assert documents.notes == ["Files skipped for their extension: 1, such as logo.png."]


def test_a_glob_gives_ids_below_its_fixed_part(load, write, tmp_path):
    for name in ["logs/a.log", "logs/old/b.log", "logs/.c.log", "logs/d.csv"]:
        write(name, "text")
    assert load(f"{tmp_path}/logs/**/*.log")["id"].to_pylist() == ["a.log", "old/b.log"]


def test_a_spark_export(load, write, tmp_path):
    write("out/_SUCCESS", "")
    write("out/part-0.csv", "")
    write("out/part-1.csv", "id,body\n1,fox\n")
    write("out/part-2.csv", "Body;ID\nhen;2\n")
    assert load(tmp_path / "out").select(["id", "body"]).to_pydict() == {"id": ["1", "2"], "body": ["fox", "hen"]}


def test_one_document_a_line(load, write):
    table = load(write("d.txt", 'red, "fox\r\n\r\nhen\fowl'), lines=True)
    assert table.to_pydict() == {"title": [None, None], "body": ['red, "fox', "hen\fowl"]}


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (b"body\nfox\n", {}),
        (b' {"body": "fox"}', {}),
        (gzip.compress(b'["fox"]'), {}),
        (b"[draft]\nbody\nfox\n", {"source_format": "csv"}),
        (b"fox\n", {"lines": True}),
    ],
)
def test_standard_input(load, monkeypatch, content, options):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert load("-", **options)["body"].to_pylist() == ["fox"]


def test_parquet_streams_in_small_batches(tmp_path):
    ids = [float(number) for number in range(10_000)]
    pq.write_table(pa.table({"ID": ids, "text": ["fox " * 500] * len(ids)}), tmp_path / "d.parquet")
    documents = read([tmp_path / "d.parquet"], SourceOptions())
    batches = list(documents.batches())
    assert documents.schema.field("id").type == pa.int64()
    assert [each for batch in batches for each in batch["id"].to_pylist()] == ids
    assert max(batch.nbytes for batch in batches) < 9 << 20


def test_errors_name_the_cause(load, write, tmp_path):
    write("mixed/a.md", "fox")
    write("mixed/b.csv", "body\nhen\n")
    for source, message in [
        (tmp_path / "missing.csv", "no file or folder"),
        (f"{tmp_path}/*.html", "no files"),
        (tmp_path / "mixed", r"both documents \(a.md\) and tables \(b.csv\)"),
        (write("d.dat", "body\n"), "--source-format"),
        (write("d.parquet", "not parquet at all"), "Cannot read .*d.parquet"),
        (write("d.txt", b"caf\xe9"), "d.txt is not utf-8 text.*--encoding"),
    ]:
        with pytest.raises(SourceError, match=message):
            load(source)


def test_start_up_imports_only_what_a_source_needs(write, tmp_path):
    pq.write_table(pa.table({"id": [1.0], "body": ["elk"]}), tmp_path / "d.parquet")
    paths = [write("d.csv", "id,body,\n1,fox,\n"), write("d.jsonl", '{"id": 2, "body": null}'), tmp_path / "d.parquet"]
    script = """
import sys
from bowsql.sources import SourceOptions, read
print("pyarrow" in sys.modules)
print(len(list(read(sys.argv[1:], SourceOptions()).batches())))
print({"sqlalchemy", "pyarrow.dataset", "selectolax", "python_calamine"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script, *paths], text=True).split() == ["False", "3", "set()"]


def test_markdown_keeps_the_marks_of_a_list_item_that_wraps(write, load):
    assert load(write("d.md", "2. See [dens](a.md)\n   and cubs\n"))["body"].to_pylist() == ["2. See dens\nand cubs\n"]
