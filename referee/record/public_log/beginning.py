"""Begins a database's public log, with all that happened before it had one."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from sqlalchemy import Connection

from referee.protocol import canonical
from referee.protocol.receipts import Receipt
from referee.record.chain import Chain
from referee.record.errors import RecordError
from referee.record.keys import read_handovers
from referee.record.public_entries import KeyEntry, StartEntry, ruling_entry, seal_entry
from referee.record.public_log.sequencer import ENTRIES_AT_ONCE, empty_log, grow_fully
from storage import public_log
from storage.disputes import read_disputes
from storage.errors import DamagedError
from storage.keys import current_key, list_keys
from storage.logs import read_log
from storage.public_log import QueuedEntry


def begin_log(connection: Connection) -> None:
    """Does nothing if it has begun."""
    if public_log.read_head(connection) is not None:
        return
    current_key(connection)  # of two nodes that start at once, one waits here
    if public_log.read_head(connection) is None:
        entries = _late_entries(connection)
        while some := list(islice(entries, ENTRIES_AT_ONCE)):
            public_log.queue_entries(connection, some)
        grow_fully(connection, empty_log())


def _late_entries(connection: Connection) -> Iterator[QueuedEntry]:
    handovers = {}
    with suppress(DamagedError):  # every audit reports that
        handovers = {each.successor: each.signature for each in read_handovers(connection)}
    for each in list_keys(connection):
        yield KeyEntry(key=each.key, handover=handovers.get(each.key)).queued()
    for match, receipt, disputed in public_log.unlogged_matches(connection):
        with suppress(DamagedError, RecordError, ValueError, TypeError):  # its audit reports that
            if receipt is None:
                head = Chain.of(match, read_log(connection, match)[:1]).head
                yield StartEntry(match=match, head=head.hex(), late=True).queued()
            else:
                yield seal_entry(canonical.decode(receipt, Receipt), late=True)
            chain = Chain(match)
            for record in read_disputes(connection, match) if disputed else ():
                chain.follow(record)
                if record.kind == "ruling":
                    yield ruling_entry(chain, late=True)
