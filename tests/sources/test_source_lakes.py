import json
import struct
import zlib
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bowsql.errors import SourceError
from bowsql.sources import SourceOptions, read


@pytest.mark.parametrize(
    ("extension", "content"), [("csv", "body\nfox\n"), ("jsonl", '{"body": "fox"}'), ("txt", "fox"), ("parquet", None)]
)
def test_folders_give_columns(load, write, tmp_path, extension, content):
    for folder in ("year=2025/city=S%C3%A3o%20Paulo", "year=2026/city=__HIVE_DEFAULT_PARTITION__"):
        path = write(f"lake/{folder}/part.{extension}", content or "")
        if not content:
            pq.write_table(pa.table({"body": ["fox"]}), path)
        for marker in ("_SUCCESS", "_committed_1", "_started_1", "_metadata", "_temporary/0/part.csv", ".part.crc"):
            write(f"lake/{folder}/{marker}", "{}")
    table = load(tmp_path / "lake", keep=("Year", "city"))
    assert table.select(["body", "Year", "city"]).to_pylist() == [
        {"body": "fox", "Year": 2025, "city": "São Paulo"},
        {"body": "fox", "Year": 2026, "city": None},
    ]


def test_a_files_own_column_wins_over_its_folders(load, write):
    assert load(write("run=3/d.csv", "body,run\nfox,a\n"), keep=("run",))["run"].to_pylist() == ["a"]


def test_the_same_rows_in_another_partition_are_new(write):
    found = set()
    for day in (1, 2):
        documents = read([write(f"day={day}/d.csv", "body\nfox\n")], SourceOptions(fingerprinted=True))
        list(documents.batches())
        found.add(documents.fingerprint)
    assert len(found) == 2


def test_documents_may_open_with_an_underscore(load, write, tmp_path):
    write("site/_posts/_index.md", "fox")
    assert load(tmp_path / "site")["id"].to_pylist() == ["_posts/_index.md"]


def test_a_delta_table_is_read_through_its_log(load, tmp_path):
    deltalake = pytest.importorskip("deltalake")
    path = tmp_path / "lake" / "notes"
    rows = pa.table({"id": [1, 2, 3], "body": ["fox", "secret", "hen"], "Year": [2025, 2025, 2026]})
    deltalake.write_deltalake(path, rows, partition_by=["Year"])
    deltalake.DeltaTable(path).delete("id = 2")
    for source in (path, path.parent):
        table = load(source, keep=("year",)).sort_by("id").select(["body", "year"])
        assert table.to_pydict() == {"body": ["fox", "hen"], "year": [2025, 2026]}
    for source in (path / "Year=2025", f"{path}/*/*.parquet", next(path.glob("*/*.parquet"))):
        with pytest.raises(SourceError, match="Delta table"):
            load(source)
    (path / "_delta_log" / f"{1:020}.json").write_text("{")
    with pytest.raises(SourceError, match="Cannot read the Delta table"):
        load(path)


def test_sparks_old_timestamps_keep_their_year(load, tmp_path):
    moments = [datetime(9999, 12, 31), datetime(1, 1, 1)]
    table = pa.table({"body": ["a", "b"], "until": moments})
    pq.write_table(table, tmp_path / "d.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    assert load(tmp_path / "d.parquet", keep=("until",))["until"].to_pylist() == moments


@pytest.mark.parametrize("marker", [".hoodie/hoodie.properties", "metadata/snap-1-1-a.avro"])
def test_hudi_and_iceberg_tables_are_refused(load, write, tmp_path, marker):
    data = write("notes/data/year=2026/part.parquet", "")
    pq.write_table(pa.table({"body": ["deleted"]}), data)
    assert load(tmp_path / "notes")["body"].to_pylist() == ["deleted"]
    write(f"notes/{marker}", "")
    for source in (tmp_path / "notes", data, f"{tmp_path}/notes/**/*.parquet"):
        with pytest.raises(SourceError, match="Hudi or Iceberg"):
            load(source)


def test_a_row_under_a_deletion_vector_stays_out(load, tmp_path):
    deltalake = pytest.importorskip("deltalake")
    rows = pa.table({"id": [1, 2, 3], "body": ["fox", "secret", "hen"]})
    deltalake.write_deltalake(tmp_path, rows, configuration={"delta.enableDeletionVectors": "true"})
    first = map(json.loads, (tmp_path / "_delta_log" / f"{0:020}.json").read_text().splitlines())
    (added,) = (action["add"] for action in first if "add" in action)
    # As Delta's protocol lays it out: its magic number, then a 64-bit Roaring bitmap that holds row 1.
    bitmap = struct.pack("<IQIIIHHIH", 1681511377, 1, 0, 12346, 1, 0, 0, 16, 1)
    stored = b"\1" + struct.pack(">I", len(bitmap)) + bitmap + struct.pack(">I", zlib.crc32(bitmap))
    (file := tmp_path / "deleted.bin").write_bytes(stored)
    vector = {"storageType": "p", "pathOrInlineDv": file.as_uri(), "offset": 1, "sizeInBytes": len(bitmap)}
    actions = [
        {"remove": {"path": added["path"], "dataChange": True}},
        {"add": added | {"deletionVector": vector | {"cardinality": 1}}},
    ]
    (tmp_path / "_delta_log" / f"{1:020}.json").write_text("\n".join(map(json.dumps, actions)))
    assert load(tmp_path)["body"].to_pylist() == ["fox", "hen"]
    file.unlink()
    with pytest.raises(SourceError):
        load(tmp_path)
