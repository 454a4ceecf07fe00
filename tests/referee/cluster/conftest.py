import logging
from contextlib import AsyncExitStack

import pytest

from referee.record.keys import KEY_FILE
from tests.referee.cluster.homes import share_key
from tests.referee.server.site import opened_site
from tests.storage.databases import postgres_url


@pytest.fixture
def db():
    with postgres_url() as url:
        yield url.render_as_string(hide_password=False)


@pytest.fixture
async def start_node(tmp_path, kernel, db, caplog):
    """Starts one more node in this process. A traceback in any node's log fails the test."""
    sites = []
    async with AsyncExitStack() as stack:

        async def start(**settings):
            home = tmp_path / f"node{len(sites)}"
            if sites and not (home / KEY_FILE).exists():
                share_key(sites[0].home, home)
            sites.append(await stack.enter_async_context(opened_site(home, kernel, db)))
            return await sites[-1].start(**{"lease_seconds": 5, "time_scale": 5} | settings)

        yield start
    records = caplog.get_records("call")
    assert not [each.exc_text for each in records if each.exc_info and each.levelno >= logging.ERROR]


@pytest.fixture
async def pair(start_node):
    return await start_node(), await start_node()
