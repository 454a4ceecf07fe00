"""A load run: teams start over the ramp, play through the measured time, and leave."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from random import Random

from referee.client import connect
from referee.client.engines import Engines
from referee.client.errors import ClientError, RefusedError
from referee.load.report import LoadCounts, LoadReport, RefusalCount
from referee.load.team import LoadContext, Team
from referee.protocol.battle import VerdictKind
from referee.protocol.codec import Encoding
from rules.match.views import Difficulty
from rules.refusal import Code
from sim.spec import MAX_SEATS

RETRY_SECONDS = 5.0, 15.0  # after a team was turned away
LEAVING_SECONDS = 30
LAG_SAMPLE_SECONDS = 0.02
BUSY_GENERATOR = 0.8  # of a core
DISCONNECTED = "DISCONNECTED"


class LoadRun:
    """Keeps a match running for each team. `tokens` are those of teams that are already in matches."""

    def __init__(self, context: LoadContext, matches: int, tokens: Sequence[Sequence[str]] = ()) -> None:
        self.counts = context.counts
        self.teams = [Team(context, each) for each in tokens]
        self.teams += [Team(context) for _ in range(matches - len(tokens))]
        self._rng = context.rng
        self._stopping = False

    @asynccontextmanager
    async def playing(self, ramp: float) -> AsyncIterator[None]:
        gap = ramp / len(self.teams)
        tasks = [asyncio.create_task(self._keep_playing(team, n * gap)) for n, team in enumerate(self.teams)]
        try:
            yield
        finally:
            self._stopping = True
            for patience in (LEAVING_SECONDS, None):  # the second cancellation cuts their leaving short
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks, timeout=patience)
        for task in tasks:
            if not task.cancelled():
                task.result()

    async def measure(self, seconds: float) -> LoadReport:
        self.counts.begin_measuring()
        began, cpu = time.monotonic(), time.process_time()
        while (before := time.monotonic()) < began + seconds:
            await asyncio.sleep(LAG_SAMPLE_SECONDS)
            self.counts.own_lag.add(max(0, time.monotonic() - before - LAG_SAMPLE_SECONDS))
        return self._report(seconds, (time.process_time() - cpu) / (time.monotonic() - began))

    async def _keep_playing(self, team: Team, delay: float) -> None:
        while not self._stopping:
            await asyncio.sleep(delay)
            delay = 0
            try:
                await team.play()
            except ClientError as error:
                cause = (
                    (error.code, error.msg) if isinstance(error, RefusedError) else (DISCONNECTED, str(error))
                )
                self.counts.refusals[cause] += 1
                delay = self._rng.uniform(*RETRY_SECONDS)

    def _report(self, seconds: float, own_cpu: float) -> LoadReport:
        counts = self.counts
        views = [view for team in self.teams if (view := team.view)]
        refusals = tuple(
            RefusalCount(code=code, message=why, count=n) for (code, why), n in counts.refusals.items()
        )
        accused = any(VerdictKind(kind).accuses for kind in counts.verdicts)
        return LoadReport(
            matches=len(self.teams),
            running=len(views),
            started=counts.started,
            finished=counts.finished,
            rounds=dict(sorted(Counter(view.round for view in views).items())),
            phases=dict(Counter(view.phase.value for view in views).most_common()),
            seconds=seconds,
            intents=len(counts.acks),
            ack_ms=counts.acks.percentiles(),
            own_lag_ms=counts.own_lag.percentiles(),
            own_cpu=round(own_cpu, 2),
            verdicts=dict(counts.verdicts),
            refusals=refusals,
            refused_moves=dict(counts.refused_moves),
            reconnections=counts.reconnections,
            advice=_advice(refusals, len(self.teams), own_cpu),
            ok=not refusals and not accused,
        )


def _advice(refusals: Sequence[RefusalCount], matches: int, own_cpu: float) -> tuple[str, ...]:
    advice = []
    if any("address" in each.message for each in refusals):
        advice.append(
            "Every simulated player comes from this machine's one address, which the server caps."
            f" Start it with --max-per-address {(MAX_SEATS + 1) * matches} for {matches} matches."
        )
    if any(each.code == Code.LIMIT and "address" not in each.message for each in refusals):
        advice.append("The server is full. Its --max-rooms and --max-connections set how much it takes.")
    if any(each.code == Code.BUSY for each in refusals):
        advice.append("The server was at capacity, and refused new matches to spare the running ones.")
    if own_cpu > BUSY_GENERATOR:
        advice.append(
            "This command was itself short of CPU, which adds to the times. Run several smaller ones."
        )
    return tuple(advice)


async def prepare_load(url: str, difficulty: Difficulty, encoding: Encoding) -> LoadContext:
    """Fetches the kernel. Raises `ClientError` if there is no server, or it takes no player at all."""
    engines = Engines()
    async with connect(url, "Load", engines=engines):
        return LoadContext(url, difficulty, encoding, engines, LoadCounts(), Random())


async def run_load(context: LoadContext, matches: int, ramp: float, seconds: float) -> LoadReport:
    run = LoadRun(context, matches)
    async with run.playing(ramp):
        await asyncio.sleep(ramp)
        return await run.measure(seconds)
