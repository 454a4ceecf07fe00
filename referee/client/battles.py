"""A client's battles: a reporter for each, on the kernel that its `b.start` names."""

import asyncio
import logging
import math
import time
from collections.abc import Callable
from contextlib import suppress

from referee.client.engines import Engines
from referee.client.errors import ClientError
from referee.client.link import Link
from referee.client.reporter import Reporter
from referee.protocol.battle import Challenge, End, Start, Verdict
from referee.protocol.catalogue import ServerMessage
from referee.protocol.session import Welcome
from sim.battle import KernelError
from sim.engine import Engine

log = logging.getLogger(__name__)

MOST_BATTLES = 32  # that await their verdicts; a match has fewer
MOST_WAITING = 1024  # frames, while a kernel is fetched

ReporterFactory = Callable[[Engine, Start, float], Reporter]
Cue = Welcome | Start | End | Challenge | Verdict


class Battles:
    """A `b.refetch` needs no handling, as each report names the kernel that `b.start` did."""

    def __init__(self, link: Link, engines: Engines, reporter: ReporterFactory) -> None:
        self._link = link
        self._engines = engines
        self._reporter = reporter
        self._reporters: dict[str, Reporter] = {}
        self._cues: asyncio.Queue[tuple[Cue, float]] = asyncio.Queue(MOST_WAITING)

    def hear(self, message: ServerMessage) -> None:
        """Of verdicts, it must be told only this player's."""
        if isinstance(message, Cue):
            with suppress(asyncio.QueueFull):  # then the referee takes over, and accuses nobody
                self._cues.put_nowait((message, time.monotonic()))

    async def run(self) -> None:
        while True:
            wake_at = min((reporter.wake_at for reporter in self._reporters.values()), default=math.inf)
            cue = None
            with suppress(TimeoutError):
                async with asyncio.timeout(None if wake_at == math.inf else wake_at - time.monotonic()):
                    cue = await self._cues.get()
            if cue:
                await self._follow(*cue)
            if self._cues.empty():
                await self._report()

    async def _follow(self, cue: Cue, arrived: float) -> None:
        if isinstance(cue, Welcome):
            for each in self._reporters.values():
                each.suspend()
            return
        reporter = self._reporters.get(cue.battle_id)
        try:
            match cue:
                case Start() if reporter and reporter.start.sim_id == cue.sim_id:
                    reporter.restart(cue, arrived)
                case Start() if cue.authoritative:
                    await self._begin(cue, arrived)
                case End() if reporter:
                    reporter.end(cue, arrived)
                case Challenge() if reporter and (evidence := reporter.testify(cue.tick)):
                    await self._link.send(evidence)
                case Verdict():
                    self._reporters.pop(cue.battle_id, None)
        except (KernelError, ClientError, ValueError) as error:
            self._abandon(cue.battle_id, error)

    async def _begin(self, start: Start, arrived: float) -> None:
        engine = await self._engines.fetch(self._link.site_url, start.sim_id)
        self._reporters[start.battle_id] = self._reporter(engine, start, arrived)
        if len(self._reporters) > MOST_BATTLES:
            del self._reporters[next(iter(self._reporters))]

    async def _report(self) -> None:
        for battle_id, reporter in list(self._reporters.items()):
            try:
                if claim := reporter.poll(time.monotonic()):
                    await self._link.send(claim)
            except (KernelError, ValueError) as error:
                self._abandon(battle_id, error)

    def _abandon(self, battle_id: str, error: Exception) -> None:
        log.warning("battle %s is left to the referee: %s", battle_id, error)
        self._reporters.pop(battle_id, None)
