"""Replays what a player disputes, and sets their claims against what happened."""

from typing import NamedTuple

from referee.audit.battles import BattleAudit, describe
from referee.audit.integrity import Integrity
from referee.audit.report import Check, Report
from referee.audit.reruns import Reruns
from referee.audit.resources import AuditResources
from referee.audit.shown import Fact, Facts, ShownRound, Value
from referee.audit.timeline import LoggedBattle, MatchTimeline
from referee.audit.trust import Trust
from referee.audit.views import battle_line
from referee.authority.checkpoints import claimed_counters
from referee.protocol.battle import Discrepancy, Result
from referee.protocol.dispute import Dispute, Subject
from referee.record.bundle import MatchBundle, no_such_match
from referee.record.disputes import Examination
from referee.record.entries import Header, read_header
from referee.record.errors import RecordError
from rules.refusal import Code, RefusedError
from sim.model import Model
from sim.result import Counters


class OwnBattle(Model, frozen=True, kw_only=True):
    battle_id: str
    round: int
    kind: str | None


class ReplayedSubject(NamedTuple):
    """What the replay shows of a battle, shop or settlement."""

    name: str
    facts: Facts
    faults: list[str]
    confirmed: bool  # whether today's rules give it too
    battle_id: str | None = None
    reported: dict[str, Value] = {}  # by the player's client, in its logged result
    differences: tuple[Discrepancy, ...] = ()

    def examination(self, claims: dict[str, Value]) -> Examination:
        claimed = self.reported | claims
        facts = tuple(self._compared(name, claimed.get(name)) for name in self.facts | claimed)
        if self.faults:
            summary = f"The record does not hold: {self.faults[0]}."
        elif self.confirmed:
            summary = f"The {self.name} replays as recorded."
        else:
            summary = f"The rules have changed since, so today's cannot confirm the {self.name}."
        disputed = [each for each in facts if None not in (each.claimed, each.actual)]
        if contradicted := [*self.differences, *(each for each in disputed if each.claimed != each.actual)]:
            first = describe(contradicted[0], "client" if self.differences else "player")
            summary += f" The replay contradicts the player on {first}."
        return Examination(
            record_holds=not self.faults, summary=summary, facts=facts, differences=self.differences
        )

    def _compared(self, name: str, claim: Value | None) -> Discrepancy:
        fact = self.facts.get(name)
        if fact is not None and claim is not None and fact.confirms(claim):
            return Discrepancy(field=name, actual=claim, claimed=claim)
        return Discrepancy(field=name, actual=fact.value if fact else None, claimed=claim)


def replay_subject(
    bundle: MatchBundle, player: str, dispute: Dispute, resources: AuditResources
) -> ReplayedSubject:
    header = read_header(bundle.log)
    seat = _seat_of(header, bundle.match, player)
    faults = _integrity_faults(bundle, header)
    shown = ShownRound(seat, dispute.round)
    timeline = MatchTimeline(bundle, header, resources, shown)
    errors = timeline.malformed, timeline.parted if timeline.parted_by_fault else None
    faults += [f"record {error.seq}: {error}" for error in errors if error]
    reruns = Reruns(bundle, timeline, resources)
    of_round = (each for each in timeline.battles.values() if each.round == dispute.round)
    battles = [each for each in of_round if _concerns(each, seat, player)]
    name = f"{dispute.subject} of round {dispute.round}"
    if dispute.subject is Subject.BATTLE:
        named = [each for each in battles if each.outcome and dispute.battle_id in (None, each.id)]
        if not named:
            raise RefusedError(Code.BAD_TARGET, f"you have no such finished battle in round {dispute.round}")
        return _replay_battle(name, reruns, named[0], seat, faults)
    audits = [BattleAudit(reruns, each) for each in battles if dispute.subject is Subject.SETTLEMENT]
    faults += [finding.message for each in audits for finding in each.findings]
    if dispute.subject is Subject.SHOP:
        rolls = shown.rolls if shown.before or timeline.parted is None else []
        facts = {f"roll{number}": roll for number, roll in enumerate(rolls, 1)}
    else:
        facts = shown.settlement
    if not (facts or faults or timeline.parted):
        raise RefusedError(Code.BAD_TARGET, f"you have no {name}")
    return ReplayedSubject(name, facts, faults, bool(facts) and not any(each.unconfirmed for each in audits))


def disputable_battles(bundle: MatchBundle, player: str, resources: AuditResources) -> list[OwnBattle]:
    header = read_header(bundle.log)
    seat = _seat_of(header, bundle.match, player)
    return [
        OwnBattle(battle_id=each.id, round=each.round, kind=battle_line(each).kind)
        for each in MatchTimeline(bundle, header, resources).battles.values()
        if each.outcome and _concerns(each, seat, player)
    ]


def _seat_of(header: Header, match: str, player: str) -> int:
    for number, seat in enumerate(header.seats):
        if seat.player == player:
            return number
    raise no_such_match(match)


def _integrity_faults(bundle: MatchBundle, header: Header) -> list[str]:
    report = Report(match=bundle.match)
    Integrity(bundle, Trust(), report).check(header)
    if any(finding.check is Check.FILES for finding in report.findings):
        raise RecordError(0, report.findings[0].message)
    return [finding.message for finding in report.findings]


def _concerns(battle: LoggedBattle, seat: int, player: str) -> bool:
    if battle.field is None:
        return any(each.seat == seat or each.field_id == f"n:{player}" for _, each in battle.verdicts)
    return seat in battle.field.seats or any(spawn.source == seat for spawn in battle.field.spec.spawns)


def _replay_battle(
    name: str, reruns: Reruns, battle: LoggedBattle, seat: int, faults: list[str]
) -> ReplayedSubject:
    checked = BattleAudit(reruns, battle)
    faults = faults + [finding.message for finding in checked.findings]
    if not (checked.rerun and checked.deciding):
        return ReplayedSubject(name, {}, faults, checked.void, battle.id)
    result = checked.deciding.run.result
    counters, seats = result.counters, battle.field.seats if battle.field else ()
    facts = {key: Fact(value) for key, value in _figures(result.tick, counters).items()}
    if seat in seats:
        facts["bossDmg"] = Fact(counters.boss_dmg, (counters.by[seats.index(seat)],))
    own = [each for each in checked.reports if each.entry.seat == seat]
    # A true result may be of a later tick, if it was sent before its sender knew of a cut.
    finals = [
        report
        for each in own
        if isinstance(report := each.entry.report, Result)
        and (each.differences or report.tick == result.tick)
    ]
    reported = _figures(finals[-1].tick, claimed_counters(finals[-1], counters)) if finals else {}
    evidence = (found for _, verdict in battle.verdicts if verdict.seat == seat for found in verdict.evidence)
    differences = (*evidence, *next((each.differences for each in own if each.differences), ()))
    return ReplayedSubject(name, facts, faults, checked.derived, battle.id, reported, differences)


def _figures(tick: int, counters: Counters) -> dict[str, Value]:
    return {
        "tick": tick,
        "killed": counters.killed,
        "total": counters.total,
        "leaks": counters.leaks,
        "bossDmg": counters.boss_dmg,
    }
