from contextlib import AsyncExitStack

import pytest

from tests.referee.client.hall import Hall


@pytest.fixture
async def hall(kernel, tmp_path):
    async with AsyncExitStack() as stack:
        yield Hall(kernel, tmp_path, stack)
