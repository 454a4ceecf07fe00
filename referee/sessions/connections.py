"""What all of a server's TCP connections share: their count, their deferred work and their writes."""

import asyncio
from collections import Counter
from collections.abc import Callable

from referee.addresses import Proxies
from referee.process import file_limit
from referee.sessions.throttle import DeferredWork
from referee.settings import Settings

KEPT_FILES = 96  # for the database, workers and static files
LEAST_UNADMITTED = 32  # that a full server still has files for
PROXIED = "proxy"  # stands for the address of a trusted proxy, which carries many clients

Group = tuple[str, bool]  # an address, and whether its connections are being answered


class Connections:
    """An *unadmitted* connection is any but an admitted WebSocket. Past a limit, the oldest one is cut.

    So those that send nothing, read nothing or never finish cannot keep anyone else out.
    """

    def __init__(self, settings: Settings) -> None:
        self.proxies = Proxies(settings.trusted_proxies)
        self.deferred = DeferredWork()
        self.admitted: Counter[str] = Counter()  # by address
        self.admitted_count = 0
        self._files = max(file_limit() - KEPT_FILES, 2 * LEAST_UNADMITTED)
        self.most_admitted = min(settings.max_connections, self._files - LEAST_UNADMITTED)
        self._most_idle = 2 * max(settings.max_per_address, Settings.max_per_address)  # of one address
        self.most_answering = 3 * self._most_idle  # as a browser asks on six connections at once
        self._groups: dict[Group, dict[asyncio.Transport, None]] = {}  # of the unadmitted, oldest first
        self._group_of: dict[asyncio.Transport, Group] = {}
        self._flushes: list[Callable[[], None]] = []

    def add(self, transport: asyncio.Transport, address: str, *, answering: bool = False) -> None:
        """Counts an unadmitted connection, as the newest of its group."""
        self.discard(transport)
        group = self._group_of[transport] = address, answering
        held = self._groups.setdefault(group, {})
        held[transport] = None
        if len(held) > (self.most_answering if answering else self._most_idle) and address != PROXIED:
            self._cut_oldest(group)
        elif self.admitted_count + len(self._group_of) > self._files:
            self._cut_oldest(max(self._groups, key=lambda each: len(self._groups[each])))

    def discard(self, transport: asyncio.Transport) -> None:
        if group := self._group_of.pop(transport, None):
            del self._groups[group][transport]
            if not self._groups[group]:
                del self._groups[group]

    def admit(self, address: str) -> None:
        self.admitted_count += 1
        self.admitted[address] += 1

    def release(self, address: str) -> None:
        self.admitted_count -= 1
        self.admitted[address] -= 1
        if not self.admitted[address]:
            del self.admitted[address]

    def flush_soon(self, flush: Callable[[], None]) -> None:
        """At the end of this turn of the event loop, with one callback for all sockets."""
        if not self._flushes:
            asyncio.get_running_loop().call_soon(self._flush)
        self._flushes.append(flush)

    def _flush(self) -> None:
        flushes, self._flushes = self._flushes, []
        for flush in flushes:
            flush()

    def _cut_oldest(self, group: Group) -> None:
        oldest = next(iter(self._groups[group]))
        self.discard(oldest)
        oldest.abort()
