"""A corpus on PostgreSQL, and other clients of its schema."""

import itertools

import pytest

import bowsql

_numbers = itertools.count()


@pytest.fixture
def schema():
    return f"served_{next(_numbers)}"


@pytest.fixture
def served(postgres_url, schema):
    with bowsql.connect(postgres_url(), schema=schema) as corpus:
        corpus.build(["red fox", "red hen"])
        yield corpus


@pytest.fixture
def client(postgres_url, schema):
    import psycopg

    opened = []

    def connect(role="analyst", **options):
        options = {"autocommit": True, "options": f"-c search_path={schema}"} | options
        opened.append(psycopg.connect(postgres_url(role), **options))
        return opened[-1]

    yield connect
    for connection in opened:
        connection.close()
