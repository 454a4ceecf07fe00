"""A client's battles: a reporter for each, on the kernel that its `b.start` names."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import cast, get_args

from referee.client.engines import Engines
from referee.client.errors import ClientError
from referee.client.link import ResumingLink
from referee.client.proofs import Proofs
from referee.client.reporter import Reporter
from referee.protocol.battle import Challenge, Claim, End, Evidence, Result, Start, Verdict
from referee.protocol.catalogue import ServerMessage
from referee.protocol.session import Welcome
from sim.battle import KernelError
from sim.engine import Engine

log = logging.getLogger(__name__)

MOST_BATTLES = 32  # that await their verdicts; a match has fewer
LONGEST_WAIT = 3600  # seconds
MOST_WAITING = 1024  # frames, while a kernel is fetched

ReporterFactory = Callable[[Engine, Start, float], Reporter]
Cue = Welcome | Start | End | Challenge | Verdict
_CUES = frozenset(get_args(Cue))


class Reporters:
    """Without I/O. A `b.refetch` needs no handling, as each report names the kernel that `b.start` did."""

    def __init__(
        self,
        engine: Callable[[str], Engine],
        reporter: ReporterFactory = Reporter,
        sign: Callable[[Claim, Start], Claim] = lambda claim, _: claim,
    ) -> None:
        self._sign = sign
        self._engine = engine
        self._reporter = reporter
        self._reporters: dict[str, Reporter] = {}

    @property
    def wake_at(self) -> float:
        return min((reporter.wake_at for reporter in self._reporters.values()), default=math.inf)

    def follow(self, cue: Cue, now: float) -> Evidence | None:
        """Of verdicts, it must be told only its own player's."""
        if isinstance(cue, Welcome):
            self.suspend()
            return None
        reporter = self._reporters.get(cue.battle_id)
        match cue:
            case Start() if reporter and reporter.start.sim_id == cue.sim_id:
                reporter.restart(cue, now)
            case Start() if cue.authoritative:
                self._reporters[cue.battle_id] = self._reporter(self._engine(cue.sim_id), cue, now)
                if len(self._reporters) > MOST_BATTLES:
                    del self._reporters[next(iter(self._reporters))]
            case End() if reporter:
                reporter.end(cue, now)
            case Challenge() if reporter:
                with suppress(KernelError, ValueError):
                    return reporter.testify(cue.tick)
            case Verdict():
                self._reporters.pop(cue.battle_id, None)
        return None

    def suspend(self) -> None:
        for reporter in self._reporters.values():
            reporter.suspend()

    def poll(self, now: float) -> list[Claim]:
        claims = []
        for battle_id, reporter in list(self._reporters.items()):
            try:
                if claim := reporter.poll(now):
                    claims.append(self._sign(claim, reporter.start))
            except (KernelError, ValueError) as error:
                log.warning("battle %s is left to the referee: %s", battle_id, error)
                del self._reporters[battle_id]
        return claims


class BattleRunner:
    """Drives the reporters from a link and the real clock."""

    def __init__(
        self, link: ResumingLink, engines: Engines, reporter: ReporterFactory, proofs: Proofs | None
    ) -> None:
        self._proofs = proofs
        self._link = link
        self._engines = engines
        self._reporters = Reporters(engines.__getitem__, reporter, self._signed)
        self._cues: deque[tuple[Cue, float]] = deque()
        self._woken = asyncio.Event()

    def hear(self, message: ServerMessage) -> None:
        # With too many waiting the referee takes over, and accuses nobody.
        if type(message) in _CUES and len(self._cues) < MOST_WAITING:
            self._cues.append((cast(Cue, message), time.monotonic()))
            self._woken.set()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            # Whole milliseconds, to which uvloop would otherwise round down.
            wait = math.ceil(min(self._reporters.wake_at - time.monotonic(), LONGEST_WAIT) * 1000) / 1000
            timer = loop.call_later(wait, self._woken.set)
            try:
                await self._woken.wait()
            finally:
                timer.cancel()
            while self._cues:
                await self._follow(*self._cues.popleft())
            self._woken.clear()
            for claim in self._reporters.poll(time.monotonic()):
                if self._proofs and isinstance(claim, Result) and (signed := self._proofs.signed_intents()):
                    self._link.send(signed)  # first, as the last result lets the match be sealed
                self._link.send(claim)

    def _signed(self, claim: Claim, start: Start) -> Claim:
        if self._proofs is None:
            return claim
        return self._proofs.signed_report(claim, start.state, self._engines.hashes[start.sim_id])

    async def _follow(self, cue: Cue, arrived: float) -> None:
        if isinstance(cue, Start) and cue.authoritative:
            try:
                await self._engines.fetch(self._link.site_url, cue.sim_id)
            except ClientError as error:
                log.warning("battle %s is left to the referee: %s", cue.battle_id, error)
                return
        if evidence := self._reporters.follow(cue, arrived):
            self._link.send(evidence)
