"""Brings an unfinished match back after a restart, or seals it if today's rules cannot."""

from typing import Any

import msgspec
from sqlalchemy import Connection

from referee.protocol.battle import Verdict
from referee.protocol.receipts import Receipt, SealKind
from referee.record.battles import BattleEntry, LoggedReport, Outcome
from referee.record.chain import Chain
from referee.record.content import Content
from referee.record.entries import FIELD_KINDS, Header, Kind, battle_of, read_entry, read_header
from referee.record.errors import RecordError
from referee.record.journal import Journal
from referee.record.keys import Keyring
from referee.record.logged import LoggedMatch
from referee.record.replay import Replay
from rules.loading.load import PackError, pack_from_bytes
from rules.pack.schema import Pack
from rules.state.battles import BattleRound
from rules.state.events import BattlesOpened, FieldCut, Step
from storage.blobs import get_blob
from storage.clock import now_ms
from storage.errors import DamagedError
from storage.logs import Record, read_log
from storage.writes import Write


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


class Recovery:
    """One for a whole restart, so that matches share the packs that they have in common."""

    def __init__(self, content: Content, keyring: Keyring) -> None:
        self._content = content
        self._keyring = keyring
        self._packs = {content.pack_hash: content.pack}

    def recover(self, connection: Connection, match: str) -> Resumed | Abandoned:
        try:
            log = read_log(connection, match)
            journal = Journal(read_header(log), Chain.of(match, log))
        except (DamagedError, RecordError) as error:
            return Abandoned(f"the log is damaged: {error}")
        if log[-1].kind == Kind.SEAL:
            return Abandoned("the match is over", receipt=read_entry(log[-1]))
        try:
            return self._resume(self._pack(connection, journal.header), journal, log)
        except RecordError as error:
            cause = f"replay does not reproduce record {error.seq}: {error}"
        except (DamagedError, PackError) as error:
            cause = f"its pack cannot be used: {error}"
        return abandon(journal, log, self._keyring, f"the match could not be resumed, because {cause}")

    def _pack(self, connection: Connection, header: Header) -> Pack:
        if header.pack not in self._packs:
            data = get_blob(connection, header.pack)
            if data is None:
                raise DamagedError("it is missing from the database")
            self._packs[header.pack] = pack_from_bytes(data)
        return self._packs[header.pack]

    def _resume(self, pack: Pack, journal: Journal, log: list[Record]) -> Resumed:
        if len(log) < 2:
            raise RecordError(1, "the log has no opening")
        replay, release = Replay(pack, journal.header, log[1]), journal.header.release
        rounds: list[OpenRound] = []
        for record in log[2:]:
            step = replay.feed(record)
            entry = read_entry(record) if record.kind in (Kind.INPUT, Kind.OUTCOME, *FIELD_KINDS) else None
            _gather(rounds, record, entry, step)
            journal.shares.count(record, entry)
            if record.kind == Kind.UPGRADE:
                release = read_entry(record)
        replay.finish(len(log))
        if release != self._content.release:
            journal.append(log[-1].at, self._content.release)
        pending = [each for each in rounds if each.battles is replay.match.battles or each.owes_verdicts]
        verdicts = [entry for each in rounds for entry in each.entries if isinstance(entry, Verdict)]
        return Resumed(
            logged=LoggedMatch(replay.match, journal), at=log[-1].at, rounds=pending, verdicts=verdicts
        )


def abandon(journal: Journal, log: list[Record], keyring: Keyring, reason: str) -> Abandoned:
    last_state = next((record for record in reversed(log) if record.kind == Kind.STATE), None)
    rounds = 0 if last_state is None else read_entry(last_state).round
    receipt = journal.seal(
        log[-1].at, keyring, ended=now_ms(), ending=SealKind.CLOSED, rounds=rounds, reason=reason
    )
    return Abandoned(reason, journal.take_writes(), receipt)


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
