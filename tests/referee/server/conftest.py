import logging

import pytest

from tests.referee.server.site import opened_site


@pytest.fixture
def db():
    """The value of --db. A module that imports `any_db` runs on PostgreSQL too."""


@pytest.fixture
async def site(tmp_path, kernel, db, caplog, request):
    """Not yet started. A traceback in the server's log fails the test, unless it asks for `faulty`."""
    async with opened_site(tmp_path / "home", kernel, db) as site:
        yield site
    tracebacks = [
        each for each in caplog.get_records("call") if each.exc_info and each.levelno >= logging.ERROR
    ]
    assert bool(tracebacks) == ("faulty" in request.fixturenames), [each.exc_text for each in tracebacks]


@pytest.fixture
def faulty():
    """Marks a test that makes the server fail on purpose."""
