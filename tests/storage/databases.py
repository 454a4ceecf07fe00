"""Fixtures that run a test on SQLite and, given REFEREE_TEST_POSTGRES, on PostgreSQL."""

import os
import queue
import secrets
from contextlib import contextmanager
from pathlib import Path

import pytest
from sqlalchemy import create_engine

from storage.database import Database, database_url
from storage.writer import Writer

WAIT_SECONDS = 30


@contextmanager
def postgres_url():
    """The URL of an empty schema, which is dropped afterwards."""
    server = os.environ.get("REFEREE_TEST_POSTGRES")
    if not server:
        pytest.skip("set REFEREE_TEST_POSTGRES to the URL of a PostgreSQL database")
    url, schema = database_url(Path(), server), f"test_{secrets.token_hex(6)}"
    admin = create_engine(url, isolation_level="AUTOCOMMIT")
    with admin.connect() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
        try:
            yield url.update_query_dict({"options": f"-csearch_path={schema}", "application_name": schema})
        finally:
            connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
    admin.dispose()


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    if request.param == "sqlite":
        yield database_url(tmp_path / "home")
    else:
        with postgres_url() as empty:
            yield empty


@pytest.fixture(name="db")
def any_db(url):
    """As --db would name it."""
    return None if url.get_backend_name() == "sqlite" else url.render_as_string(hide_password=False)


@pytest.fixture
def database(url):
    with Database(url, write=True) as opened:
        yield opened


class Writing:
    """A writer whose callbacks can be waited for."""

    def __init__(self, database):
        self.commits, self.outages = queue.Queue(), queue.Queue()
        self.writer = Writer(database, self.commits.put, self.outages.put)

    def wait(self, ticket):
        """The refusals up to a ticket."""
        refused = []
        while True:
            commit = self.commits.get(timeout=WAIT_SECONDS)
            refused += commit.refused
            if commit.through >= ticket:
                return refused

    def store(self, writes, lease=None):
        return self.wait(self.writer.submit(writes, lease))

    def run(self, work):
        return self.writer.run(work).result(WAIT_SECONDS)


@pytest.fixture
def writing(database):
    started = Writing(database)
    yield started
    started.writer.close()
