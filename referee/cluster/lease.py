"""A node's lease: taking it, renewing it, and evicting the nodes that have let theirs run out."""

import asyncio
import logging
import math
import socket
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection

from referee.record.content import Content
from referee.record.keys import Keyring
from referee.rooms.commits import Commits
from referee.rooms.directory import Directory
from referee.sessions.admission import Admission
from referee.settings import Settings
from storage import nodes
from storage.database import Database
from storage.errors import StorageError
from storage.keys import current_key
from storage.nodes import NodeRow

T = TypeVar("T")
log = logging.getLogger(__name__)


class NodeLease:
    """It has a connection and a thread of its own, so that a busy node does not pass for a dead one."""

    def __init__(
        self,
        settings: Settings,
        commits: Commits,
        directory: Directory,
        admission: Admission,
        content: Content,
        keyring: Keyring,
        url: str,
    ) -> None:
        self.peers: dict[str, NodeRow] = {}  # as of the last renewal, this node included
        self.evicted = False
        self.recovers = settings.recover
        self._commits = commits
        self._directory = directory
        self._admission = admission
        self._content = content
        self._keyring = keyring
        self._url = url
        self._seconds = settings.lease_seconds
        self._database = Database(commits.database.url, write=True)
        self._thread = ThreadPoolExecutor(1, "lease")
        self._evicts_from = -math.inf

    @property
    def row(self) -> NodeRow:
        content = self._content
        return NodeRow(
            id=self._directory.node_id,
            url=self._url,
            machine=socket.gethostname(),
            rules=content.release.rules,
            sim_id=content.release.sim_id,
            module=content.release.module,
            layout=content.release.layout,
            pack=content.pack_hash,
            adopts=self.recovers and not (self._admission.draining or self._admission.stopping),
        )

    async def take(self, *, first: bool) -> None:
        """From here on the node's writes are stored only while it has this lease."""
        row, commits = self.row, self._commits

        def join(db: Connection) -> None:
            if current_key(db) != self._keyring.public:
                raise StorageError("the signing key was replaced; copy the new one here, and restart")
            nodes.join(db, row, round(self._seconds * 1000))
            if first:
                nodes.expire_predecessors(db, row)

        await self._write(join)
        commits.writer.guard = partial(nodes.pin, node=row.id)

    async def renew(self) -> bool:
        """False if the node was evicted."""
        row, commits, began = self.row, self._commits, time.monotonic()

        def extend(db: Connection) -> bool:
            return nodes.pin(db, row.id) and nodes.renew(db, row, round(self._seconds * 1000))

        def survey(db: Connection) -> tuple[list[str], list[NodeRow]]:
            evicts = nodes.pin(db, row.id) and self._evicts_from <= time.monotonic() < commits.owned_until
            return nodes.evict(db, row.id) if evicts else [], nodes.list_nodes(db)

        if not await self._write(extend):
            commits.owned_until = -math.inf
            return False
        if commits.in_doubt:  # the database may have been out for everyone, so the others get their time too
            self._evicts_from = time.monotonic() + self._seconds
        commits.owned_until = began + self._seconds
        evicted, found = await self._write(survey)
        self.peers = {each.id: each for each in found}
        for each in evicted:
            log.warning("node evicted", extra={"node": each})
        return True

    async def give_back(self) -> None:
        await self._write(partial(nodes.leave, node=self._directory.node_id))

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._database.close()

    async def _write(self, work: Callable[[Connection], T]) -> T:
        def run() -> T:
            with self._database.write() as connection:
                return work(connection)

        return await asyncio.get_running_loop().run_in_executor(self._thread, run)
