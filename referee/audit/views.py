"""A match and its battles, laid out for people to look at. A live match's seed is in none of it."""

import re
from typing import Any

import msgspec

from referee.audit.captions import Captions
from referee.audit.derived import RUN_ERRORS
from referee.audit.reruns import Reruns
from referee.audit.resources import AuditResources
from referee.audit.timeline import LoggedBattle, MatchTimeline
from referee.authority.checkpoints import NOTHING, claimed_counters
from referee.protocol.battle import Discrepancy, Verdict, hex_digest
from referee.protocol.receipts import Receipt
from referee.record.bundle import MatchBundle
from referee.record.entries import Header, Kind, logged_result, read_entry, read_header
from referee.record.errors import RecordError
from referee.record.texts import Texts, by_hash, named_seats
from rules.refusal import Code, RefusedError
from sim.result import BattleResult, Counters
from sim.spec import BattleSpec, FieldKind
from storage.logs import Record

OWN_FIELD = re.compile(r"-n([0-3])\Z")  # how the id of one seat's battle ends


class View(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    pass


class PhaseLine(View, frozen=True, kw_only=True):
    """A phase change."""

    seq: int
    at: int
    round: int
    phase: str
    lp: tuple[int, ...]  # by seat
    team_lp: int | None


class InputLine(View, frozen=True, kw_only=True):
    seq: int
    at: int
    round: int
    input: Any  # as logged, whether or not today's rules know it
    text: str | None  # in words, if today's rules replay this far


class BattleLine(View, frozen=True, kw_only=True):
    battle_id: str
    round: int
    kind: str | None
    seats: list[int]
    outcome: Counters | None
    verdicts: list[Verdict]


class MatchView(View, frozen=True, kw_only=True):
    id: str
    header: Header
    receipt: Receipt | None
    seed: str | None
    result: dict[str, Any] | None
    phases: list[PhaseLine]
    inputs: list[InputLine]
    battles: list[BattleLine]


class Point(View, frozen=True, kw_only=True):
    tick: int
    digest: str
    counters: Counters


class ClaimedPoint(Point, frozen=True, kw_only=True):
    seq: int
    seat: int
    clock: int  # the field tick at which it arrived
    failed: bool
    differences: tuple[Discrepancy, ...]


class BattleView(View, frozen=True, kw_only=True):
    battle: BattleLine
    sim_id: str
    module: str  # this and the next two are file hashes
    layout: str
    pack: str
    state: bytes  # the starting record, compressed
    spec: BattleSpec | None  # if today's rules replay this far
    result: BattleResult  # of the re-run; if it was cut, a viewer must stop at its tick
    actual: list[Point]
    claimed: list[ClaimedPoint]
    first_divergence: int | None  # a tick


def match_view(bundle: MatchBundle, resources: AuditResources | None) -> MatchView:
    """Without `resources` it is an outline: no input is put in words, and shared fields may lack seats."""
    header, texts = read_header(bundle.log), by_hash(bundle.texts)
    captions = Captions(bundle.log)
    timeline = MatchTimeline(bundle, header, resources, captions)
    if timeline.parted:
        captions.drop_unconfirmed()
    phases: list[PhaseLine] = []
    inputs: list[InputLine] = []
    for record in bundle.log:
        seq, at = record.seq, record.at
        if record.kind == Kind.STATE:
            state = read_entry(record)
            phases.append(
                PhaseLine(
                    seq=seq, at=at, round=state.round, phase=state.phase, lp=state.lp, team_lp=state.team_lp
                )
            )
        elif record.kind == Kind.INPUT:
            given = read_entry(record, dict[str, Any])
            round = phases[-1].round if phases else 0
            inputs.append(InputLine(seq=seq, at=at, round=round, input=given, text=captions.by_seq.get(seq)))
    return MatchView(
        id=bundle.match,
        header=msgspec.structs.replace(header, seats=named_seats(header, texts)),
        receipt=read_entry(bundle.log[-1]) if bundle.sealed else None,
        seed=read_entry(bundle.log[1], _Seed).seed.hex() if bundle.sealed else None,
        result=named_result(bundle.log, texts),
        phases=phases,
        inputs=inputs,
        battles=[battle_line(battle) for battle in timeline.battles.values()],
    )


def named_result(log: list[Record], texts: Texts) -> dict[str, Any] | None:
    """The `m.result` of a match that was played to its end, with the names that a log leaves out."""
    result = logged_result(log)
    if result is not None:
        try:
            for row, seat in zip(result["players"], named_seats(read_header(log), texts), strict=True):
                row["name"] = seat.name
        except (KeyError, TypeError, ValueError):
            raise RecordError(len(log) - 2, "the result has no row for each seat") from None
    return result


def battle_view(bundle: MatchBundle, battle_id: str, resources: AuditResources) -> BattleView:
    timeline = MatchTimeline(bundle, read_header(bundle.log), resources, last_battle=battle_id)
    battle = timeline.battles.get(battle_id)
    reruns = Reruns(bundle, timeline, resources)
    if battle is None or battle.outcome is None or (rerun := reruns.deciding(battle)) is None:
        raise RefusedError(Code.NOT_FOUND, f"match {bundle.match} has no finished battle {battle_id!r}")
    release = rerun.attempt.release
    try:
        run, reports = rerun.run, reruns.reports(battle)
    except RUN_ERRORS as error:
        raise RecordError(rerun.attempt.seq, f"the battle cannot be re-run: {error}") from None
    claimed = [
        ClaimedPoint(
            tick=entry.report.tick,
            digest=entry.report.digest,
            counters=claimed_counters(entry.report, NOTHING),
            seq=seq,
            seat=entry.seat,
            clock=entry.clock,
            failed=entry.failed,
            differences=differences,
        )
        for seq, entry, differences, _ in reports
    ]
    bad = [verdict.tick for _, verdict in battle.verdicts if verdict.tick is not None]
    return BattleView(
        battle=battle_line(battle),
        sim_id=release.sim_id,
        module=release.module,
        layout=release.layout,
        pack=timeline.header.pack,
        state=rerun.attempt.state,
        spec=battle.field.spec if battle.field else None,
        result=run.result,
        actual=[
            Point(tick=each.tick, digest=hex_digest(each.digest), counters=each.counters)
            for each in run.checkpoints
        ],
        claimed=claimed,
        first_divergence=min([*bad, *(each.tick for each in claimed if each.differences)], default=None),
    )


class _Seed(msgspec.Struct):
    """The part of the opening that every release can read."""

    seed: bytes


def battle_line(battle: LoggedBattle) -> BattleLine:
    verdicts = [verdict for _, verdict in battle.verdicts]
    kind: str | None
    if battle.field is not None:
        kind, seats = battle.field.spec.kind, list(battle.field.seats)
    else:
        kind = verdicts[0].kind if verdicts else None
        seats = [verdict.seat for verdict in verdicts if verdict.seat is not None]
        if own := OWN_FIELD.search(battle.id):
            kind, seats = FieldKind.NORMAL, [int(own[1])]
    return BattleLine(
        battle_id=battle.id,
        round=battle.round,
        kind=kind,
        seats=seats,
        outcome=battle.result.counters if battle.result else None,
        verdicts=verdicts,
    )
