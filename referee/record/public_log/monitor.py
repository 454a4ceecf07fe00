"""Follows a server's public log from outside, and finds where it contradicts itself."""

from collections.abc import Callable, Collection, Iterator
from copy import deepcopy

import msgspec

from referee.protocol.signatures import Purpose
from referee.record.merkle import grow_edge, leaf_hash, root_of_edge
from referee.record.public_entries import KeyEntry, OriginEntry, SealEntry, StartEntry, read_log_entry
from referee.record.public_log.checkpoints import Checkpoint, read_checkpoint
from referee.record.public_log.tiles import WIDTH, Tile, unbundle

Fetch = Callable[[str], bytes]  # by its path below /log/


class InconsistentError(Exception):
    """The log contradicts itself, or what was seen of it before."""


class Seen(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """All that a monitor remembers between two runs."""

    checkpoint: str
    edge: list[bytes] = []
    key: str | None = None  # the server's, as of the last entry
    restores: int = 0  # each puts one entry in front of all others
    sealed: dict[str, bool] = {}  # by match


class MonitorReport(msgspec.Struct, kw_only=True, rename="camel"):
    origin: str
    size: int
    consistent: bool
    problem: str | None = None
    unsealed: list[str]  # matches that started and have no seal: live, or suppressed
    restored: bool = False  # since the last run
    key: str | None
    checkpoint: str


def follow(
    fetch: Fetch, before: Seen | None, pins: Collection[str] = ()
) -> tuple[MonitorReport, Seen | None]:
    """The report, and what to remember. With neither `before` nor `pins`, the log's key is taken on trust.

    Raises `ValueError` if the server has no checkpoint to show.
    """
    now = read_checkpoint(fetch("checkpoint").decode())
    restored = before is not None and read_checkpoint(before.checkpoint).origin != now.origin
    seen, problem = before, None
    try:
        seen = _follow(fetch, now, before, pins)
    except InconsistentError as error:
        problem = str(error)
    report = MonitorReport(
        origin=now.origin,
        size=now.size,
        consistent=problem is None,
        problem=problem,
        unsealed=[match for match, sealed in seen.sealed.items() if not sealed] if seen else [],
        restored=restored,
        key=seen.key if seen else None,
        checkpoint=now.note,
    )
    return report, seen


def _follow(fetch: Fetch, now: Checkpoint, before: Seen | None, pins: Collection[str]) -> Seen:
    last = before and read_checkpoint(before.checkpoint)
    if before is not None and last and last.origin == now.origin:
        if now.size < last.size:
            raise InconsistentError(f"the log was rolled back from {last.size} entries to {now.size}")
        seen, start = deepcopy(before), last.size
    else:
        seen, start = Seen(checkpoint=now.note), 0
    pinned = {*pins, *([before.key] if before else [])}
    trusted, faults = seen.key in pinned, []
    for index, data in _entries(fetch, start, now.size):
        grow_edge(seen.edge, index, leaf_hash(data))
        try:
            trusted = _take_in(seen, index, data, trusted) or seen.key in pinned
        except ValueError as error:
            trusted = True
            faults.append(f"entry {index} {error}")
    if root_of_edge(seen.edge) != now.root:
        earlier = (
            f"the {start} entries seen before, with those that it serves now," if start else "its entries"
        )
        raise InconsistentError(f"the log is forked or altered: {earlier} do not give the checkpoint's hash")
    if faults:
        raise InconsistentError(faults[0])
    if seen.key is None or not now.signed_by(seen.key):
        raise InconsistentError("the checkpoint is not signed by the key that the log names last")
    if pinned and not trusted:
        raise InconsistentError(f"the log is signed by key {seen.key}, to which no known key handed over")
    if before is not None and last and last.origin != now.origin:
        _require_carried(fetch, now, last, seen.restores - before.restores)
    seen.checkpoint = now.note
    return seen


def _take_in(seen: Seen, index: int, data: bytes, trusted: bool) -> bool:
    """Whether the log's key is trusted after this entry. Raises `ValueError` for one that cannot be true."""
    try:
        entry = read_log_entry(data)
    except ValueError as error:
        raise ValueError(f"cannot be read: {error}") from None
    if isinstance(entry, KeyEntry):
        handover, retiring, seen.key = entry.handover, seen.key, entry.key
        return trusted and bool(
            handover and handover.key == retiring and handover.covers(Purpose.HANDOVER, entry.key)
        )
    if isinstance(entry, OriginEntry) and index == seen.restores:
        seen.restores += 1
    elif isinstance(entry, StartEntry):
        if entry.match in seen.sealed:
            raise ValueError(f"starts match {entry.match} a second time")
        seen.sealed[entry.match] = False
    elif isinstance(entry, SealEntry):
        if seen.sealed.get(entry.match):
            raise ValueError(f"seals match {entry.match} a second time")
        if entry.match not in seen.sealed and not entry.late:
            raise ValueError(f"seals match {entry.match}, which never started")
        seen.sealed[entry.match] = True
    return trusted


def _require_carried(fetch: Fetch, now: Checkpoint, last: Checkpoint, restores: int) -> None:
    if restores <= 0:
        raise InconsistentError(f"another log has taken the place of {last.origin}, and does not name it")
    edge: list[bytes] = []
    for index, data in _entries(fetch, restores, min(now.size, restores + last.size)):
        grow_edge(edge, index - restores, leaf_hash(data))
    if root_of_edge(edge) != last.root:
        raise InconsistentError(
            f"the server was restored from a backup that lacks some of the {last.size} entries seen before"
        )


def _entries(fetch: Fetch, start: int, end: int) -> Iterator[tuple[int, bytes]]:
    for first in range(start - start % WIDTH, end if start < end else 0, WIDTH):
        tile = Tile(None, first // WIDTH, min(WIDTH, end - first))
        try:
            entries = unbundle(fetch(f"tile/{tile.path}"))
        except ValueError:
            entries = []
        if len(entries) != tile.width:
            raise InconsistentError(f"the log withholds some of its entries from {first} on")
        yield from list(enumerate(entries, first))[max(0, start - first) :]
