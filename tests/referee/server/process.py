"""`referee serve` as a process of its own, which a test can kill."""

import asyncio
import json
import sys


class ServerProcess:
    def __init__(self, home, *options, db=None):
        self.home = home
        self.db = db
        self.place = ("--home", str(home), *(("--db", db) if db else ()))
        self.url = None
        self.logged = []
        self._options = options
        self._port = 0
        self._process = None

    async def start(self, *options):
        """On the same port as before, so that clients find it."""
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", "from referee.cli import main; main()", "serve"),
            *(*self.place, "--port", str(self._port), *self._options, *options),
            stderr=asyncio.subprocess.PIPE,
        )
        async for line in self._process.stderr:
            self.logged.append(line.decode())
            if b'"event":"serving"' in line:
                self.url = json.loads(line)["url"]
                self._port = int(self.url.rpartition(":")[2])
                self._rest = asyncio.create_task(self._process.stderr.read())
                return
        raise AssertionError("".join(self.logged))

    def signal(self, number):
        self._process.send_signal(number)

    async def stop(self, kill=False):
        """Returns the exit status."""
        if self._process.returncode is None:
            self._process.kill() if kill else self._process.terminate()
            self.logged += (await self._rest).decode().splitlines()
        return await self._process.wait()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop(kill=True)
