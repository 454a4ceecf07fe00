"""Alters a stored match and its export in seeded ways, and checks that the audit reports each change.

python -m tools.alterations [COUNT] [SEED]
"""

import asyncio
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection, delete, select, update

from referee.admin.context import AdminContext
from referee.admin.disputes import Judgement, file_dispute, rule
from referee.admin.roles import Actor
from referee.audit.audit import audit
from referee.audit.resources import AuditResources
from referee.audit.trust import Trust
from referee.client.testing import boosted, doctoring, only
from referee.demo.forgery import relinked
from referee.protocol import canonical
from referee.protocol.dispute import Dispute, Subject
from referee.record.bundle import MatchBundle, load_bundle, load_for_export
from referee.record.disputes import Decision
from referee.record.entries import Kind
from referee.record.errors import UnreadableError
from referee.record.export import decode_export, encode_export, export_bytes, read_export
from referee.record.public_log.sequencer import publish_now
from sim.build import load_kernel
from storage import tables
from storage.errors import DamagedError
from storage.logs import Record, pack_log
from tools.recording import Recorder, Recording, player_id

ODD_VALUES = (0, -1, 1, 2**31, 2**63 - 1, -(2**63), "", "x", None, True, 1.5, b"", [], {})
STORED = (tables.archives, tables.blobs, tables.dispute_records)
INDEXES = (tables.matches, tables.seats, tables.verdicts, tables.disputes)


def disputed_match(recorder: Recorder, rounds: int = 2) -> str:
    """A short sealed match with a caught cheat, a dispute and two rulings."""
    cheat = only(lambda start: start.round == rounds, doctoring(boosted))
    match = Recording(recorder, cheats={1: cheat}).rounds(rounds).seal().id
    dispute_and_rule(recorder, match, rounds)
    return match


def dispute_and_rule(recorder: Recorder, match: str, round: int) -> None:
    """The second player disputes their battle, and two auditors rule on it."""

    async def argue() -> None:
        context = AdminContext(recorder.home, recorder.database, recorder.keyring)
        complaint = Dispute(match_id=match, subject=Subject.BATTLE, round=round, note="I won that one")
        filed = await file_dispute(context, player_id(1), complaint)
        first, second = (context.acting_for(Actor(name=each, role="auditor")) for each in ("first", "second"))
        await rule(first, filed.dispute_id, Judgement(Decision.UPHELD, "plausible"))
        await rule(second, filed.dispute_id, Judgement(Decision.REJECTED, "see the evidence"))

    asyncio.run(argue())


def altered_bytes(data: bytes, random: Random) -> bytes:
    at = random.randrange(len(data) + 1)
    flipped = bytes(byte ^ 1 << random.randrange(8) for byte in data[at : at + 1])
    return random.choice(
        [data[:at] + flipped + data[at + 1 :]] * 3
        + [data[:at], data[:at] + data[at + 1 :], data[:at] + random.randbytes(1) + data[at:]]
    )


def altered_value(value: Any, random: Random) -> Any:
    """One leaf changed, or one branch dropped."""
    if isinstance(value, dict | list) and value and random.random() < 0.95:
        changed = value.copy()
        key = random.choice(list(value)) if isinstance(value, dict) else random.randrange(len(value))
        if random.random() < 0.1:
            del changed[key]
        else:
            changed[key] = altered_value(value[key], random)
        return changed
    return nudged(value, random) if random.random() < 0.7 else random.choice(ODD_VALUES)


def nudged(value: Any, random: Random) -> Any:
    """Another value of the same type."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + random.choice((-1, 1, 1000))
    if isinstance(value, str):
        return value[:-1] + random.choice("0aZ")
    return altered_bytes(value, random) if isinstance(value, bytes) else 7


def altered_log(log: list[Record], random: Random) -> list[Record]:
    kind = random.choice(sorted({record.kind for record in log}))
    at = random.choice([record.seq for record in log if record.kind == kind])
    record, other = log[at], random.randrange(len(log))
    column = random.choice(record.__struct_fields__)
    rest = log[:at] + log[at + 1 :]
    changes = [
        replace(record, body=canonical.encode(altered_value(canonical.decode(record.body), random))),
        replace(record, **{column: nudged(getattr(record, column), random)}),
        replace(record, kind=random.choice(list(Kind)).value),
    ]
    changed = [*log[:at], random.choices(changes, (5, 2, 1))[0], *log[at + 1 :]]
    moved, repeated = [*rest[:other], record, *rest[other:]], [*log[:other], record, *log[other:]]
    return random.choice([changed] * 6 + [rest, moved, repeated, log[:at]])


class Sweep:
    def __init__(self, recorder: Recorder, folder: Path, seed: int) -> None:
        self._recorder = recorder
        self._random = Random(seed)
        self._file = folder / "altered.match"
        self._resources = AuditResources(lambda: recorder.kernel)
        self._trust = Trust(keys=frozenset({recorder.keyring.public}))
        self._match = disputed_match(recorder)
        publish_now(recorder.database, recorder.keyring)
        with Recorder(folder / "forger", recorder.kernel, pack=recorder.content.pack) as forger:
            self._forger = forger.keyring
        with recorder.database.read() as connection:
            self._stored = load_bundle(connection, self._match)
            whole = load_for_export(connection, self._match)
        self._export = export_bytes(whole, recorder.keyring)
        self._exported = self._read(self._export)

    def run(self, count: int) -> Iterator[tuple[str, str]]:
        """Yields each alteration's kind and its fate: reported, unchanged or MISSED. Tracebacks escape."""
        kinds = (self._file_bytes, self._file_log, self._file_parts, self._stored_log, self._stored_cell)
        for number in range(count):
            kind = kinds[number % len(kinds)]
            yield kind.__name__.strip("_"), self._fate(kind)

    def _fate(self, alter: Callable[[], MatchBundle]) -> str:
        try:
            bundle = alter()
        except (DamagedError, UnreadableError):
            return "reported"
        if not audit(bundle, self._resources, self._trust).ok:
            return "reported"
        return "unchanged" if bundle in (self._stored, self._exported) else "MISSED"

    def _read(self, data: bytes) -> MatchBundle:
        self._file.write_bytes(data)
        return read_export(self._file)

    def _forged_log(self) -> list[Record]:
        log = altered_log(self._stored.log, self._random)
        effort = self._random.randrange(3)
        if effort == 2 and [each for each in log if each.kind == Kind.SEAL] == self._stored.log[-1:]:
            return relinked(log, self._forger)
        return relinked(log) if effort else log

    def _file_bytes(self) -> MatchBundle:
        return self._read(altered_bytes(self._export, self._random))

    def _file_log(self) -> MatchBundle:
        return self._read(encode_export(replace(decode_export(self._export), log=self._forged_log())))

    def _file_parts(self) -> MatchBundle:
        export, random = decode_export(self._export), self._random
        part = random.choice(("manifest", "disputes", "disputes", "blobs", "texts", "inclusion", "excerpt"))
        value = getattr(export, part)
        if part == "disputes":
            value = random.choice((list, relinked))(altered_log(value, random))
        else:
            value = altered_value(canonical.decode(canonical.encode(value)), random)
        return self._read(encode_export(replace(export, **{part: value})))

    def _stored_log(self) -> MatchBundle:
        return self._load_after(
            lambda each: each.execute(update(tables.archives).values(log=pack_log(self._forged_log())))
        )

    def _stored_cell(self) -> MatchBundle:
        return self._load_after(self._change_row)

    def _change_row(self, connection: Connection) -> None:
        table = self._random.choice(STORED + INDEXES)
        row = self._random.choice(
            connection.execute(select(table).order_by(*table.primary_key)).all()
        )._mapping
        this_row = [column == row[column] for column in table.primary_key]
        column = self._random.choice([column for column in table.c if not column.primary_key])
        if self._random.random() < 0.15:
            connection.execute(delete(table).where(*this_row))
        else:
            connection.execute(
                update(table).where(*this_row).values({column: nudged(row[column], self._random)})
            )

    def _load_after(self, change: Callable[[Connection], object]) -> MatchBundle:
        with self._recorder.database.connect_writer() as connection:  # never committed
            change(connection)
            return load_bundle(connection, self._match)


def main(count: int = 1000, seed: int = 1) -> int:
    with TemporaryDirectory() as name, Recorder(Path(name) / "home", load_kernel()) as recorder:
        fates = Counter(Sweep(recorder, Path(name), seed).run(count))
    for (kind, fate), times in sorted(fates.items()):
        print(f"{kind:<12}{fate:<10}{times:>5}")
    return any(fate == "MISSED" for _, fate in fates)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
