"""Brings an unfinished match back after a restart, or seals it if today's rules cannot."""

import logging
from typing import Any

import msgspec
from sqlalchemy import Connection

from referee.protocol.battle import Verdict
from referee.protocol.receipts import Receipt, SealKind
from referee.record.battles import BattleEntry, LoggedReport, Outcome
from referee.record.chain import Chain
from referee.record.content import Content
from referee.record.entries import (
    FIELD_KINDS,
    INPUT_KINDS,
    Header,
    Kind,
    Release,
    State,
    battle_of,
    read_entry,
    read_header,
)
from referee.record.errors import RecordError
from referee.record.journal import Journal
from referee.record.keys import Keyring
from referee.record.logged import LoggedMatch, UnopenedMatch
from referee.record.replay import Replay, named, read_opening
from referee.record.snapshot import Snapshot, read_snapshot
from referee.record.texts import by_hash, named_seats
from rules.api import Act, BattleRound, BattlesOpened, FieldCut, Pack, PackError, Step, pack_from_bytes
from sim.spec import MAX_SEATS
from storage.blobs import get_blob
from storage.clock import now_ms
from storage.errors import DamagedError
from storage.logs import Record, find_snapshot, read_log, read_rows
from storage.tables import records
from storage.texts import TextRow, texts_of
from storage.writes import Write

logger = logging.getLogger(__name__)


class OpenRound(msgspec.Struct):
    """What the log holds of one round of battles."""

    battles: BattleRound
    entries: list[BattleEntry] = []
    outcomes: list[Outcome] = []
    cuts: list[FieldCut] = []

    @property
    def owes_verdicts(self) -> bool:
        judged = {(each.battle_id, each.seat) for each in self.entries if isinstance(each, Verdict)}
        heard = {
            (each.report.battle_id, each.seat) for each in self.entries if isinstance(each, LoggedReport)
        }
        return bool(heard - judged) or len({battle for battle, _ in judged}) < len(self.battles.fields)


class Resumed(msgspec.Struct, kw_only=True):
    logged: LoggedMatch
    at: int  # match time of the last record
    rounds: list[OpenRound]  # those that are open or owe a verdict, oldest first
    verdicts: list[Verdict]


class Abandoned(msgspec.Struct, frozen=True):
    """The match cannot go on. A damaged log gets no seal, which would vouch for the damage."""

    reason: str
    writes: list[Write] = []
    receipt: Receipt | None = None


Recovered = Resumed | UnopenedMatch | Abandoned


class Recovery:
    """One for a whole server, so that matches share the packs that they have in common."""

    def __init__(self, content: Content, keyring: Keyring) -> None:
        self._content = content
        self._keyring = keyring
        self._packs = {content.pack_hash: content.pack}

    def recover(self, connection: Connection, match: str) -> Recovered:
        if (stored := find_snapshot(connection, match)) is not None:
            try:
                return self._from_snapshot(connection, match, read_snapshot(stored))
            except (DamagedError, PackError, RecordError, ValueError, TypeError) as error:
                logger.info("snapshot not used", extra={"match": match, "cause": str(error)})
        return self._from_start(connection, match)

    def _from_snapshot(self, connection: Connection, match: str, snapshot: Snapshot) -> Resumed:
        first = read_rows(connection, records, match, limit=2 + MAX_SEATS)
        taken_at, *later = read_rows(connection, records, match, start=snapshot.records - 1)
        header, chain = read_header(first), Chain(match, snapshot.records, snapshot.head)
        Chain.of(match, first)
        if (snapshot.match, snapshot.release, taken_at.link) != (match, self._content.release, chain.link):
            raise ValueError("it is of another log or release")
        names = seat_names(header, texts_of(connection, match))
        replay = Replay(self._pack(connection, header), header, first, names, snapshot.state)
        if replay.match.digest() != read_entry(taken_at, State).digest:
            raise ValueError("it does not have the logged digest")
        journal = Journal(header, first[0].body, chain)
        journal.seats = snapshot.seats
        for record in later:
            chain.follow(record)
        return self._resume(replay, journal, [taken_at, *later], snapshot.verdicts, snapshot.release)

    def _from_start(self, connection: Connection, match: str) -> Recovered:
        try:
            whole = read_log(connection, match)
            journal = Journal(read_header(whole), whole[0].body, Chain.of(match, whole))
        except (DamagedError, RecordError) as error:
            return Abandoned(f"the log is damaged: {error}")
        if whole[-1].kind == Kind.SEAL:
            return Abandoned("the match is over", receipt=read_entry(whole[-1]))
        try:
            header = journal.header
            pack, names = self._pack(connection, header), seat_names(header, texts_of(connection, match))
            if header.format == 1 or any(record.kind == Kind.STATE for record in whole):
                return self._resume(
                    Replay(pack, header, whole, names), journal, whole[1:], [], header.release
                )
            opening, _ = read_opening(header, whole)
            for record in whole[2:]:
                journal.count(record, read_entry(record))
            if header.release == self._content.release:
                return UnopenedMatch(journal, pack, named(opening.setup, names), opening.seed)
            cause = "the server was upgraded before its seed was drawn"
        except RecordError as error:
            cause = f"replay does not reproduce record {error.seq}: {error}"
        except (DamagedError, PackError) as error:
            cause = f"its pack cannot be used: {error}"
        return abandon(journal, whole, self._keyring, f"the match could not be resumed, because {cause}")

    def _pack(self, connection: Connection, header: Header) -> Pack:
        if header.pack not in self._packs:
            data = get_blob(connection, header.pack)
            if data is None:
                raise DamagedError("it is missing from the database")
            self._packs[header.pack] = pack_from_bytes(data)
        return self._packs[header.pack]

    def _resume(
        self, replay: Replay, journal: Journal, tail: list[Record], verdicts: list[Verdict], release: Release
    ) -> Resumed:
        """The replay stands at the first record of `tail`, which `release` wrote."""
        rounds: list[OpenRound] = []
        for record in tail[1:]:
            step = replay.feed(record)
            entry = replay.given if record.kind in INPUT_KINDS else read_entry(record)
            journal.count(record, entry)
            if type(entry) is Act and not step.events:
                continue
            _gather(rounds, record, entry, step)
            if isinstance(entry, Verdict):
                verdicts.append(entry)
            elif isinstance(entry, Release):
                release = entry
        replay.finish(journal.chain.length)
        if release != self._content.release:
            journal.append(tail[-1].at, self._content.release)
        pending = [each for each in rounds if each.battles is replay.match.battles or each.owes_verdicts]
        logged = LoggedMatch(replay.match, journal, replay.secret)
        return Resumed(logged=logged, at=tail[-1].at, rounds=pending, verdicts=verdicts)


def abandon(journal: Journal, log: list[Record], keyring: Keyring, reason: str) -> Abandoned:
    last_state = next((record for record in reversed(log) if record.kind == Kind.STATE), None)
    rounds = 0 if last_state is None else read_entry(last_state).round
    receipt = journal.seal(
        log[-1].at, keyring, ended=now_ms(), ending=SealKind.CLOSED, rounds=rounds, reason=reason
    )
    return Abandoned(reason, journal.take_writes(), receipt)


def seat_names(header: Header, texts: list[TextRow]) -> list[str]:
    return [seat.name for seat in named_seats(header, by_hash(texts))]


def _gather(rounds: list[OpenRound], record: Record, entry: Any, step: Step) -> None:
    if record.kind == Kind.OUTCOME:
        rounds[-1].outcomes.append(entry)
    elif record.kind in FIELD_KINDS:
        battle = battle_of(entry)
        # A verdict may come after the next round has opened.
        for each in reversed(rounds):
            if any(field.battle_id == battle for field in each.battles.fields):
                each.entries.append(entry)
                break
    for event in step.events:
        if isinstance(event, BattlesOpened):
            rounds.append(OpenRound(event.battles))
        elif isinstance(event, FieldCut):
            rounds[-1].cuts.append(event)
