import pyarrow as pa
import pytest

from bowsql.sources import SourceOptions, read


@pytest.fixture(scope="session")
def load():
    """Read sources into a table, which also checks every batch against the promised schema."""

    def load(*sources, **options):
        documents = read(sources, SourceOptions(**options))
        table = pa.Table.from_batches(documents.batches(), documents.schema)
        table.validate(full=True)
        return table

    return load


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
