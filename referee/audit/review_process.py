"""Runs background audits in a process of the lowest priority. Unlike a pool's, it can be killed."""

import asyncio
import sys
import time
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

import msgspec
from sqlalchemy import URL, make_url

from referee.audit.review import Review, review_match
from storage.database import Database

NICENESS = 19
IDLE_SECONDS = 600  # after which its memory is given back
LONGEST_LINE = 1 << 20
# It lowers its priority before the slow imports, and leaves the meaning of an interrupt to the server.
PROGRAM = """
import os, signal
signal.signal(signal.SIGINT, signal.SIG_IGN)
if hasattr(os, "nice"): os.nice({niceness})
from {module} import serve
serve()
"""


class ReviewProcess:
    """It starts with the first match, and ends with its parent's pipe."""

    def __init__(self, url: URL) -> None:
        self._url = url
        self._process: Process | None = None
        self._used = 0.0

    async def review(self, match: str) -> Review:
        if self._process is None or self._process.returncode is not None:
            program = PROGRAM.format(niceness=NICENESS, module=__name__)
            self._process = await asyncio.create_subprocess_exec(
                sys.executable, "-P", "-c", program, stdin=PIPE, stdout=PIPE, limit=LONGEST_LINE
            )
        process = self._process
        assert process.stdin is not None and process.stdout is not None
        job = self._url.render_as_string(hide_password=False), match  # not among the arguments, which all see
        process.stdin.write(msgspec.json.encode(job) + b"\n")
        answer = await process.stdout.readline()
        self._used = time.monotonic()
        if not answer:
            await self.stop()
            raise ChildProcessError(f"the process that audits in the background died at match {match}")
        return msgspec.json.decode(answer, type=Review)

    async def stop_if_idle(self) -> None:
        if time.monotonic() - self._used > IDLE_SECONDS:
            await self.stop()

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


def serve() -> None:
    from referee.audit.resources import AuditResources

    answers, sys.stdout = sys.stdout.buffer, sys.stderr  # a plug-in may print
    resources, database = AuditResources(), None
    for line in sys.stdin.buffer:
        url, match = msgspec.json.decode(line, type=tuple[str, str])
        database = database or Database(make_url(url))
        with suppress(BrokenPipeError):
            answers.write(msgspec.json.encode(review_match(match, database, resources)) + b"\n")
            answers.flush()
