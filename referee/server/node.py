"""Assembles one running server's parts, and does what concerns all of its rooms at once."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

from referee.admin.accounts.own_data import tidy_hourly
from referee.admin.accusations import notice_faults
from referee.admin.context import AdminContext
from referee.admin.disputes import file_dispute
from referee.admin.expulsion import expel, sign_out
from referee.admin.holds import BanPolicy
from referee.admin.live import Drained, RoomSummary
from referee.admin.moderating import moderate
from referee.admin.upkeep import finish_up, keep_up
from referee.cluster.cluster import Cluster
from referee.host.config import HostConfig
from referee.metrics import Metrics
from referee.protocol.battle import Verdict
from referee.protocol.room import Departure
from referee.record.content import Content
from referee.record.keys import Keyring
from referee.rooms.commits import Commits
from referee.rooms.directory import Directory, plain_code
from referee.rooms.jobs import JobThreads
from referee.rooms.loader import RoomLoader
from referee.rooms.room import Room, RoomConfig
from referee.sessions.admission import Admission
from referee.sessions.hello import Greeter
from referee.sessions.placement import ElsewhereError, LonePlacement, Placement
from referee.sessions.session import SessionConfig
from referee.settings import Settings
from rules.refusal import RefusedError
from sim.build import Kernel
from storage.clock import now_ms
from storage.database import Database
from storage.errors import StorageError
from storage.players import Ban
from storage.rooms import Lease, expired_rooms

log = logging.getLogger(__name__)

LAST_COMMIT_SECONDS = 3
PARK_SECONDS = 30  # after which an abandoned solo run leaves memory
UPKEEP_SECONDS = 10


class Node:
    """`url` is where other nodes reach it, if its database is one that several can share."""

    def __init__(
        self,
        settings: Settings,
        database: Database,
        kernel: Kernel,
        content: Content,
        keyring: Keyring,
        url: str,
    ) -> None:
        self.settings = settings
        self.metrics = Metrics()
        self.commits = Commits(database)
        self.hosts = HostConfig(
            kernel=kernel,
            content=content,
            keyring=keyring,
            time_scale=settings.time_scale,
            bot_emotes=settings.bot_emotes,
            recovery_seconds=settings.recovery_seconds,
        )
        self._jobs = JobThreads()
        self.directory = Directory(
            RoomConfig(
                settings=settings,
                hosts=self.hosts,
                commits=self.commits,
                jobs=self._jobs,
                on_verdict=self._verdict_given,
            )
        )
        self.admin = AdminContext(
            settings.home,
            database,
            keyring,
            self.commits.writer,
            live=self,
            kernel=kernel,
            replay_process=settings.replay_process,
        )
        self._ban_policy = BanPolicy(settings.ban_after, settings.ban_seconds) if settings.ban_after else None
        self.admission = Admission(settings, self.directory, self.commits, keyring)
        self.sessions = SessionConfig(
            settings=settings,
            metrics=self.metrics,
            commits=self.commits,
            directory=self.directory,
            greeter=Greeter(settings, self.commits, self.directory, content, keyring),
            admission=self.admission,
            file_dispute=partial(file_dispute, self.admin),
        )
        self.cluster = None if database.file else Cluster(self.sessions, content, keyring, url)
        self._loader = RoomLoader(self.directory, self.commits)
        self.placement = LonePlacement(self._loader) if settings.recover else Placement()
        self._tasks: set[asyncio.Task[None]] = set()
        self.commits.on_lease_lost = self._lease_lost
        self.commits.on_outage = partial(self.directory.each_room, Room.outage_changed)
        self.metrics.rooms.set_function(lambda: self.directory.size)
        self.metrics.matches.set_function(lambda: self.directory.running_matches)
        self.metrics.storage_up.set_function(lambda: self.commits.outage is None)
        self.metrics.storage_backlog.set_function(lambda: self.commits.submitted - self.commits.durable)

    @property
    def id(self) -> str:
        return self.directory.node_id

    @property
    def draining(self) -> bool:
        return self.admission.draining

    async def start(self) -> None:
        """Stored rooms come back in the background, and at once for a player who returns."""
        if self.cluster:
            await self.cluster.start()
        elif self.settings.recover:
            await self._loader.claim_all()
        self._spawn(self._keep_up())
        self._spawn(keep_up(self.admin))
        self._spawn(tidy_hourly(self.admin))
        self._spawn(moderate(self.admin, self._ban_policy, audits=self.settings.background_audits))
        self._spawn(self.admission.watch_lag(self.metrics))

    async def stop_rooms(self) -> None:
        """Before the sockets close, so that their closing is nobody's disconnect."""
        self.admission.stopping = True
        for task in self._tasks:
            task.cancel()
        self.directory.stop()
        with suppress(TimeoutError):
            await asyncio.wait_for(self.commits.settled(), LAST_COMMIT_SECONDS)
        await finish_up(self.admin)
        if self.cluster:
            with suppress(StorageError, TimeoutError):
                await asyncio.wait_for(self.cluster.leave(), LAST_COMMIT_SECONDS)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.to_thread(self._jobs.close)
        await self.admin.replays.close()
        await asyncio.to_thread(self.commits.writer.close)
        if self.cluster:
            await self.cluster.close()

    def room_summaries(self) -> list[RoomSummary]:
        return [
            RoomSummary(
                room=room.lobby.view(room.code, room.presence.connected),
                phase=room.host.match.phase if room.host else None,
                round=room.host.match.round if room.host else None,
                node=self.id if self.cluster else None,
            )
            for room in self.directory.rooms.values()
        ]

    async def close_room(self, code: str) -> bool:
        await self._load(plain_code(code))
        if room := self.directory.find(code):
            room.turn(partial(room.close, Departure.OPERATOR))
            await self.commits.settled()
        return room is not None

    async def drain(self, on: bool) -> Drained:
        self.admission.draining = on
        moved = await self.cluster.hand_over() if self.cluster else 0
        return Drained(draining=on, moved=moved, matches=self.directory.running_matches)

    def expel(self, ban: Ban) -> None:
        expel(self.directory, self.commits, ban)

    def sign_out(self, player: str, device: str) -> None:
        sign_out(self.directory, player, device)

    async def forget(self, player: str) -> None:
        self.directory.erase(player)
        await self.commits.settled()

    async def rename(self, player: str, name: str) -> None:
        if known := self.directory.known_player(player):
            known.name = name
        await self.commits.settled()

    async def _load(self, code: str) -> None:
        with suppress(ElsewhereError):
            await (self.cluster.locator.find_room(code) if self.cluster else self.placement.seek(code))

    async def _keep_up(self) -> None:
        while True:
            with suppress(StorageError):  # the outage is reported elsewhere
                await self._loader.load_claimed()
                self.directory.park(PARK_SECONDS)
                for code in await self.commits.read(partial(expired_rooms, now=now_ms())):
                    with suppress(RefusedError):  # no node can take it just now
                        await self._load(code)
            await asyncio.sleep(UPKEEP_SECONDS)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _lease_lost(self, lease: Lease, cause: str) -> None:
        if self.directory.drop(lease):
            log.error("room dropped", extra={"cause": cause})

    def _verdict_given(self, player: str | None, verdict: Verdict) -> None:
        self.metrics.verdicts.labels(verdict.verdict).inc()
        if player is not None and verdict.verdict.accuses:
            facts = {"player": player, "battle": verdict.battle_id, "verdict": verdict.verdict}
            log.warning("fault proven", extra=facts)
            self._spawn(self._notice_faults())

    async def _notice_faults(self) -> None:
        """At once, so that a cheat does not play on until the next poll."""
        await self.commits.settled()
        with suppress(StorageError):
            await notice_faults(self.admin, self._ban_policy)
