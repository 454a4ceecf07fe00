from contextlib import AsyncExitStack

import pytest

from tests.referee.client.sdk_site import SdkSite


@pytest.fixture
async def sdk_site(kernel, tmp_path):
    async with AsyncExitStack() as stack:
        yield SdkSite(kernel, tmp_path, stack)
