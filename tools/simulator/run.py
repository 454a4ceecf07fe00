"""One seed: a home, a room of people, faults until they stop, and the checks."""

import asyncio
import logging
import shutil
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self
from unittest.mock import patch

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from referee.admin.home import open_home
from referee.audit.batch import audit_target
from referee.audit.resources import AuditResources
from referee.audit.trust import Trust
from referee.client import Engines, Reporter
from referee.client.battles import ReporterFactory
from referee.protocol.proofs import KernelHashes
from referee.protocol.room import RoomCreate
from referee.record.battles import VerifyMode
from referee.record.content import store_content
from referee.record.keys import KEY_FILE, Keyring, _write
from referee.settings import Settings
from rules.api import Pack, load_pack
from rules.match.views import Difficulty, GameMode
from sim.build import Kernel
from storage.database import Database
from storage.urls import SQLITE_FILE, database_url
from tools.cheats import catalogue
from tools.simulator.checker import Checker
from tools.simulator.faults import Faults
from tools.simulator.network import broadcast
from tools.simulator.players import Person, Table
from tools.simulator.servers import Servers
from tools.simulator.store import Disk
from tools.simulator.world import World

ROUNDS = 2  # before the boss
LONGEST_RUN = 1800  # virtual seconds
# These only poll, and would take most of the time.
SLOWED = ("referee.sessions.admission.LAG_SAMPLE_SECONDS", "referee.admin.upkeep.PAUSE_SECONDS")


class Outcome(NamedTuple):
    violations: list[str]
    faults: Counter[str]
    digest: bytes  # of every frame that a server sent


def short_pack() -> Pack:
    """The bundled game, cut to a few rounds. Its leaders can be beaten on the easiest difficulty."""
    pack = load_pack(None)
    modes = {key: replace(mode, hidden_round=False, card_rounds=()) for key, mode in pack.modes.items()}
    waves = {
        key: replace(each, templates=each.templates[:ROUNDS], leader_percent=1 if "FUNNY" in key else 50)
        for key, each in pack.mode_waves.items()
    }
    return replace(pack, modes=modes, mode_waves=waves)


class Simulator:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._resources = AuditResources(lambda: kernel)
        self._folder = TemporaryDirectory(prefix="simulator-")
        self._blank = Path(self._folder.name) / "blank"
        key = Ed25519PrivateKey.from_private_bytes(bytes(32))
        with (
            World(0).installed(),
            Database(database_url(self._blank), write=True) as database,
            database.write() as connection,
        ):
            _write(self._blank / KEY_FILE, key)
            open_home(connection, Keyring(self._blank))
            self._content = store_content(connection, short_pack(), kernel)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    def run(self, seed: int, *, trace: bool = False, only: str | None = None) -> Outcome:
        """`only` names a method of `Faults`, in the place of the seed's own kinds."""
        world, home = World(seed, trace), Path(self._folder.name) / "home"
        with ExitStack() as stack:
            stack.callback(shutil.rmtree, shutil.copytree(self._blank, home))
            database = stack.enter_context(Database(database_url(home), write=True))
            disk, checker = Disk(world, database), Checker(home / SQLITE_FILE)
            stack.callback(disk.connection.close)
            with ExitStack() as virtual:
                for each in (world.installed(), *(patch(name, 10) for name in SLOWED), _Tracebacks(checker)):
                    virtual.enter_context(each)
                people = world.loop.run_until_complete(self._play(world, disk, checker, home, only))
            checker.cheats = {person.id for person in people if person.is_cheat}
            for failure in (line for person in people for each in person.proofs for line in each.failures):
                checker.require(False, f"a client blames an honest server: {failure}")
            for match in checker.matches():
                report = audit_target(match, database, self._resources, Trust())
                checker.require(
                    report.outcome == "verified", f"the audit is {report.outcome}: {report.findings}"
                )
            checker.finish()
        return Outcome(checker.violations, world.faults, checker.digest.digest())

    async def _play(
        self, world: World, disk: Disk, checker: Checker, home: Path, only: str | None
    ) -> list[Person]:
        random = world.random
        settings = Settings(
            home=home,
            verify=VerifyMode.BOUNDS if random.random() < 0.2 else VerifyMode.REPLAY,
            time_scale=random.choice((1, 3, 3, 8, 8, 8)),
            resume_seconds=120,
            solo_resume_seconds=120,
        )
        servers = Servers(world, disk, checker, settings, self._kernel, self._content)
        await servers.start()
        solo, difficulty = random.random() < 0.25, random.choice(list(Difficulty)[:2])
        seated = 1 if solo else random.choice((1, 2, 2, 3, 4))
        create = RoomCreate(mode=GameMode.SOLO if solo else GameMode.COOP, difficulty=difficulty)
        table = Table(create, seated, bots=int(not solo and seated < 4 and random.random() < 0.3))
        # Under bounds a plausible lie counts by design, and only the audit names it.
        may_cheat = settings.verify is VerifyMode.REPLAY
        people = [
            Person(
                world,
                table,
                self._engines(),
                n,
                _cheat(world) if may_cheat and random.random() < 0.2 else Reporter,
            )
            for n in range(seated + (random.random() < 0.2))
        ]
        with patch.multiple("referee.client.link", connect=servers.connect, broadcast=broadcast):
            for person in people:
                person.open_tab()
            await Faults(world, servers, table, people).run(10 + 150 / settings.time_scale, only)
            give_up_at = world.seconds + LONGEST_RUN
            while world.seconds < give_up_at and not (  # noqa: ASYNC110
                checker.all_ended and all(each.done for each in people)
            ):
                await asyncio.sleep(2)
            checker.require(all(each.done for each in people), "a player never saw the end")
            while others := asyncio.all_tasks() - {asyncio.current_task()}:
                for task in sorted(others, key=lambda task: int(task.get_name().rpartition("-")[2])):
                    task.cancel()
                await asyncio.wait(others)
        return people

    def _engines(self) -> Engines:
        engines, release = Engines(), self._content.release
        engines._engines[release.sim_id] = self._kernel.engine
        engines.hashes[release.sim_id] = KernelHashes(release.module, release.layout)
        return engines


def _cheat(world: World) -> ReporterFactory:
    """One of the threat model's. Where a battle gives it nothing to alter, it says nothing."""
    name, cheat = world.random.choice(list(catalogue(list).items()))
    world.fault(f"cheat: {name}")

    def reporter(*arguments):
        cheating = cheat(*arguments)
        poll = cheating.poll

        def careful_poll(now: float):
            try:
                return poll(now)
            except (LookupError, StopIteration, TypeError, ValueError):
                cheating.suspend()
                return None

        cheating.poll = careful_poll
        return cheating

    return reporter


class _Tracebacks(logging.Handler):
    """While it is entered, an exception in any log is a violation, and nothing is printed."""

    def __init__(self, checker: Checker) -> None:
        super().__init__()
        self._checker = checker

    def __enter__(self) -> None:
        logging.root.addHandler(self)

    def __exit__(self, *_: object) -> None:
        logging.root.removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        self._checker.require(not record.exc_info, self.format(record))
