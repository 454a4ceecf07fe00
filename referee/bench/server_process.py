"""`referee serve` in a process of its own, whose CPU time and memory can be read apart from its clients'."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import psutil

REFEREE = (sys.executable, "-c", "from referee.cli import main; main()")
START_SECONDS = 180


@dataclass(frozen=True)
class ServerProcess:
    url: str
    process: psutil.Process

    def cpu_seconds(self) -> float:
        """User and system, of all threads."""
        times = self.process.cpu_times()
        return times.user + times.system

    def megabytes(self) -> int:
        return round(self.process.memory_info().rss / 2**20)


@asynccontextmanager
async def server_process(home: Path, *options: str) -> AsyncIterator[ServerProcess]:
    """On a free loopback port. It is killed at the end."""
    process = await asyncio.create_subprocess_exec(
        *REFEREE,
        *("serve", "--home", str(home), "--port", "0", *options),
        stderr=asyncio.subprocess.PIPE,
        # An operator's own REFEREE_DB, say, must not lead it to real data.
        env={name: value for name, value in psutil.Process().environ().items() if not _is_option(name)},
    )
    assert process.stderr is not None
    try:
        url = await asyncio.wait_for(_announced_url(process.stderr), START_SECONDS)
        relaying = asyncio.create_task(_pass_on_errors(process.stderr))
        yield ServerProcess(url, psutil.Process(process.pid))
        relaying.cancel()
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


def _is_option(variable: str) -> bool:
    return variable.startswith("REFEREE_") and variable != "REFEREE_CACHE"


async def _announced_url(log: asyncio.StreamReader) -> str:
    line = b""
    async for line in log:
        if b'"event":"serving"' in line:
            return str(msgspec.json.decode(line)["url"])
    raise RuntimeError(f"the server did not start: {line.decode().strip()}")


async def _pass_on_errors(log: asyncio.StreamReader) -> None:
    async for line in log:
        if b'"level":"error"' in line:
            sys.stderr.buffer.write(line)
