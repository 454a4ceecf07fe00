import asyncio
from contextlib import AsyncExitStack
from functools import wraps

from referee.client import Engines, connect
from referee.client.testing import local_server
from tests.referee.authority import scripted_match

PATIENCE = 120  # seconds; only so that a test fails instead of hanging


class SdkSite:
    """A real server that plays the scripted match, and SDK clients for it."""

    def __init__(self, kernel, folder, stack):
        self._kernel = kernel
        self._settings = {
            "home": folder / "home",
            "pack": scripted_match.write_pack(folder / "pack"),
            "seed": 1,
        }
        self._settings |= {"time_scale": 20}
        self._serving = AsyncExitStack()
        self._stack = stack
        self._engines = Engines()
        stack.push_async_callback(self.stop)

    async def start(self, kernel=None, **settings):
        """Again on the same port, if it ran before."""
        await self.stop()
        self._settings |= settings
        self.server = await self._serving.enter_async_context(
            local_server(kernel or self._kernel, **self._settings)
        )
        self._settings["port"] = self.server.port
        return self

    async def stop(self):
        await self._serving.aclose()

    async def client(self, name="Ada", **options):
        return await self._stack.enter_async_context(
            connect(self.server.url, name, engines=self._engines, **options)
        )


def patient(test):
    @wraps(test)
    async def limited(*args, **options):
        async with asyncio.timeout(PATIENCE):
            await test(*args, **options)

    return limited
