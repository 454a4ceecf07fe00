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
        self.most_unadmitted = 2 * max(settings.max_per_address, Settings.max_per_address)  # of one address
        self._unadmitted: dict[str, dict[asyncio.Transport, None]] = {}  # by address, oldest first
        self._unadmitted_count = 0
        self._flushes: list[Callable[[], None]] = []

    def add(self, transport: asyncio.Transport, address: str, *, proxy: bool = False) -> None:
        """Counts an unadmitted connection, or makes it its address's newest."""
        self.discard(transport, address)
        held = self._unadmitted.setdefault(address, {})
        held[transport] = None
        self._unadmitted_count += 1
        if len(held) > self.most_unadmitted and not proxy:
            self._cut_oldest(address)
        elif self.admitted_count + self._unadmitted_count > self._files:
            self._cut_oldest(max(self._unadmitted, key=lambda each: len(self._unadmitted[each])))

    def discard(self, transport: asyncio.Transport, address: str) -> None:
        if transport in (held := self._unadmitted.get(address, {})):
            del held[transport]
            self._unadmitted_count -= 1
            if not held:
                del self._unadmitted[address]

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

    def _cut_oldest(self, address: str) -> None:
        oldest = next(iter(self._unadmitted[address]))
        self.discard(oldest, address)
        oldest.abort()
