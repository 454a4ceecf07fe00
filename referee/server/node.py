"""One running server's parts, and what concerns all of its rooms at once."""

import asyncio
import logging
import secrets
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from referee.admin.bans import ban_for_faults, ban_notice
from referee.admin.context import AdminContext
from referee.admin.live import Drained, RoomSummary
from referee.metrics import Metrics
from referee.protocol.battle import Verdict
from referee.protocol.catalogue import client_decoder
from referee.protocol.codec import encode
from referee.protocol.errors import Close
from referee.protocol.room import Departure
from referee.protocol.session import Error
from referee.record.content import Content
from referee.record.keys import Keyring
from referee.record.recovery import Recovery
from referee.rooms.commits import Commits
from referee.rooms.directory import Directory
from referee.rooms.recovery import expect_players
from referee.rooms.room import Room
from referee.rooms.services import Services
from referee.sessions.admission import Admission
from referee.sessions.throttle import Buckets
from referee.settings import Settings
from rules.refusal import Code
from sim.build import Kernel
from storage.database import Database
from storage.errors import StorageError
from storage.players import Ban
from storage.rooms import Lease, claim_all_rooms

if TYPE_CHECKING:
    from referee.cluster.cluster import Cluster

log = logging.getLogger(__name__)

LAST_COMMIT_SECONDS = 3


class Node:
    def __init__(
        self, settings: Settings, database: Database, kernel: Kernel, content: Content, keyring: Keyring
    ) -> None:
        self.id = secrets.token_hex(8)
        self.settings = settings
        self.stopping = False
        self.cluster: Cluster | None = None  # on PostgreSQL
        self.ledger = Commits(database, self)
        self.services = Services(
            settings=settings,
            ledger=self.ledger,
            kernel=kernel,
            content=content,
            keyring=keyring,
            recovery=Recovery(content, keyring),
            battle_pool=ThreadPoolExecutor(1, "battle"),  # a second would only fight the loop for the GIL
            thought_pool=ThreadPoolExecutor(1, "thought"),
            on_verdict=self._verdict_given,
        )
        self.office = AdminContext(
            settings.home,
            database,
            keyring,
            self.ledger.writer,
            live=self,
            kernel=kernel,
            replay_process=settings.replay_process,
        )
        self.directory = Directory(self.services, self.id)
        self.admission = Admission(settings, self.directory)
        self.decoder = client_decoder()
        self.new_players = Buckets(rate=settings.max_per_address / 10, burst=settings.max_per_address * 10)
        self.resumes = Buckets(rate=settings.max_rate / 40, burst=settings.max_rate * 5)
        self.metrics = Metrics()
        self.metrics.rooms.set_function(lambda: len(self.directory.rooms))
        self.metrics.matches.set_function(lambda: self.running_matches)
        self.metrics.storage_up.set_function(lambda: self.ledger.outage is None)
        self.metrics.storage_backlog.set_function(lambda: self.ledger.submitted - self.ledger.durable)
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def running_matches(self) -> int:
        return sum(room.game is not None for room in self.directory.rooms.values())

    async def start(self) -> None:
        await (self.cluster.start() if self.cluster else self._recover_alone())
        self.directory.each_room(expect_players)
        self.spawn(self.admission.watch_lag(self.metrics, self.ledger))

    async def _recover_alone(self) -> None:
        claim = partial(claim_all_rooms, node=self.id)
        for stored in await self.ledger.write(claim) if self.settings.recover else ():
            try:
                await self.directory.adopt(stored, reachable=False)
            except StorageError:
                raise
            except Exception:  # it stays in the database, for a release that can read it
                log.exception("a room could not be recovered")

    async def stop_rooms(self) -> None:
        """Before the sockets close, so that their closing is nobody's disconnect."""
        self.stopping = True
        for room in list(self.directory.rooms.values()):
            self.directory.release(room)
        with suppress(TimeoutError):
            await asyncio.wait_for(self.ledger.settled(), LAST_COMMIT_SECONDS)
        if self.cluster:
            await self.cluster.leave()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        for pool in (self.services.battle_pool, self.services.thought_pool):
            await asyncio.to_thread(pool.shutdown, cancel_futures=True)
        await self.office.replays.close()
        await asyncio.to_thread(self.ledger.writer.close)
        if self.cluster:
            await asyncio.to_thread(self.cluster.lease.close)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def room_summaries(self) -> list[RoomSummary]:
        return [
            RoomSummary(
                room=room.lobby.view(room.code, room.presence.connected),
                phase=room.game.match.phase if room.game else None,
                round=room.game.match.round if room.game else None,
                node=self.id if self.cluster else None,
            )
            for room in self.directory.rooms.values()
        ]

    async def close_room(self, code: str) -> bool:
        if room := self.directory.find(code):
            room.turn(partial(room.close, Departure.OPERATOR))
            await self.ledger.settled()
        return room is not None

    async def drain(self, on: bool) -> Drained:
        self.admission.draining = on
        moved = await self.cluster.hand_over() if self.cluster else 0
        return Drained(draining=on, moved=moved, matches=self.running_matches)

    def expel(self, ban: Ban) -> None:
        log.info("player banned", extra={"player": ban.player, "reason": ban.reason})
        player = self.directory.known_player(ban.player)
        if player is None:
            return
        if (room := player.room) is not None:
            room.turn(partial(room.dismiss, room.state.members[player.id], Departure.BANNED))
        link, player.holder, player.link = player.holder, None, None
        if link is not None:

            def show_out() -> None:
                link.send(encode(Error(code=Code.BANNED, msg=ban_notice(ban)), link.encoding))
                link.close(Close.REFUSED, Code.BANNED)

            self.ledger.after(self.ledger.submitted, show_out)

    def lease_lost(self, lease: Lease, cause: str) -> None:
        if self.directory.drop(lease):
            log.error("room dropped", extra={"cause": cause})

    def outage_changed(self) -> None:
        self.directory.each_room(Room.sync_clocks)

    def _verdict_given(self, player: str | None, verdict: Verdict) -> None:
        self.metrics.verdicts.labels(verdict.verdict).inc()
        if player is not None and verdict.verdict.accuses:
            facts = {"player": player, "battle": verdict.battle_id, "verdict": verdict.verdict}
            log.warning("fault proven", extra=facts)
            if self.settings.ban_after is not None:
                self.spawn(self._count_faults(player, self.settings.ban_after))

    async def _count_faults(self, player: str, limit: int) -> None:
        await self.ledger.settled()
        with suppress(StorageError):  # their next fault counts them all again
            if ban := await self.ledger.write(
                partial(ban_for_faults, player, limit, self.settings.ban_seconds)
            ):
                self.expel(ban)
