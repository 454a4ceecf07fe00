"""Replays what a player disputes, and sets their claims against what happened."""

from referee.audit.battles import BattleAudit, describe, weigh_reports
from referee.audit.integrity import Integrity
from referee.audit.report import Check, Report
from referee.audit.reruns import RUN_ERRORS, Reruns
from referee.audit.resources import AuditResources
from referee.audit.timeline import Fought, Story
from referee.audit.trust import Trust
from referee.authority.checkpoints import claimed_counters
from referee.protocol.battle import Discrepancy, Result
from referee.protocol.dispute import Dispute, Subject
from referee.record.bundle import MatchBundle, no_such_match
from referee.record.disputes import Examination
from referee.record.entries import Header, Kind, read_header
from referee.record.errors import RecordError
from rules.match.match import Match
from rules.match.private_views import private_view
from rules.refusal import Code, RefusedError
from rules.state.events import Step
from rules.state.phases import Phase
from sim.result import Counters
from storage.logs import Record

Facts = dict[str, int | str]

FIGHTING = (Phase.COMBAT, Phase.UNITE, Phase.FINAL_ASSAULT, Phase.HIDDEN_CORE)
MOST_ROLLS = 200


class RoundWatch:
    """Follows one seat through one round of a replay, seeing only what that player was shown."""

    def __init__(self, seat: int, round: int) -> None:
        self.rolls: list[str] = []
        self.before: Facts = {}
        self.after: Facts = {}
        self._seat = seat
        self._round = round

    def __call__(self, record: Record, match: Match, step: Step) -> None:
        """`before` and `after` are taken where a state digest has just vouched for the replay."""
        is_state = record.kind == Kind.STATE
        if self.after or match.round < self._round or not (is_state or step.touched):
            return
        view = private_view(match, self._seat)
        purse: Facts = {"lp": view.lp, "funds": view.funds, "pendingFunds": view.pending_funds}
        fighting = match.round == self._round and match.phase in FIGHTING
        if is_state and fighting and view.alive:
            self.before = self.before or purse
        elif is_state and self.before and not fighting:
            self.after = purse
        elif match.round == self._round and view.alive and not (fighting or self.before):
            roll = ", ".join(slot.id for slot in view.shop.slots if slot is not None)
            if roll and [roll] != self.rolls[-1:] and len(self.rolls) < MOST_ROLLS:
                self.rolls.append(roll)


def seat_of(header: Header, match: str, player: str) -> int:
    for number, seat in enumerate(header.seats):
        if seat.player == player:
            return number
    raise no_such_match(match)


def examine_dispute(
    dossier: MatchBundle, player: str, dispute: Dispute, workshop: AuditResources
) -> tuple[str | None, Examination]:
    """The disputed battle's id, if it is about one, and what the replay shows."""
    header = read_header(dossier.log)
    seat = seat_of(header, dossier.match, player)
    faults = _integrity_faults(dossier, header)
    watch = RoundWatch(seat, dispute.round)
    story = Story(dossier, header, workshop, watch)
    faults += [
        f"record {each.seq}: {each}" for each in (story.broken, story.exact and story.diverged) if each
    ]
    reruns = Reruns(dossier, story, workshop)
    fought = (each for each in story.battles.values() if each.round == dispute.round)
    battles = [each for each in fought if _concerns(each, seat, player)]
    if dispute.subject is Subject.BATTLE:
        named = [each for each in battles if each.outcome and dispute.battle_id in (None, each.id)]
        if not named:
            raise RefusedError(Code.BAD_TARGET, f"you have no such finished battle in round {dispute.round}")
        return named[0].id, _examine_battle(reruns, named[0], seat, dispute, faults)
    if dispute.subject is Subject.SHOP:
        vouched = watch.rolls if watch.before or story.diverged is None else []
        facts: Facts = {f"roll{number}": roll for number, roll in enumerate(vouched, 1)}
    else:
        faults += [finding.message for each in battles for finding in BattleAudit(reruns, each).findings]
        facts = {f"{name}Before": value for name, value in watch.before.items() if watch.after}
        facts |= {f"{name}After": value for name, value in watch.after.items()}
    return None, _examine_rules(story, dispute, facts, faults)


def _integrity_faults(dossier: MatchBundle, header: Header) -> list[str]:
    report = Report(match=dossier.match)
    Integrity(dossier, Trust(), report).check(header)
    if any(finding.check is Check.FILES for finding in report.findings):
        raise RecordError(0, report.findings[0].message)
    return [finding.message for finding in report.findings]


def _concerns(battle: Fought, seat: int, player: str) -> bool:
    if battle.field is None:
        return any(each.seat == seat or each.field_id == f"n:{player}" for _, each in battle.verdicts)
    spec = battle.field.spec
    return seat in battle.field.seats or any(spawn.source == seat for spawn in spec.spawns)


def _examine_rules(story: Story, dispute: Dispute, actual: Facts, faults: list[str]) -> Examination:
    what = f"{dispute.subject} of round {dispute.round}"
    facts = _facts(dispute.claimed, actual)
    if actual or faults:
        return _conclude(what, facts, faults)
    if story.diverged is None:
        raise RefusedError(Code.BAD_TARGET, f"you have no {what}")
    summary = f"The rules have changed since, so only chain and seal vouch for the {what}."
    return Examination(record_holds=True, summary=summary, facts=facts, differences=())


def _examine_battle(
    reruns: Reruns, battle: Fought, seat: int, dispute: Dispute, faults: list[str]
) -> Examination:
    faults = faults + [finding.message for finding in BattleAudit(reruns, battle).findings]
    claimed, actual, differences = dict(dispute.claimed), Facts(), tuple[Discrepancy, ...]()
    try:
        reports = [each for each in weigh_reports(reruns.of(battle)) if each.entry.seat == seat]
        result = decisive.timeline.result if (decisive := reruns.decisive(battle)) else None
    except RUN_ERRORS:
        reports, result = [], None
    if result is not None:
        actual = _figures(result.tick, result.counters)
        evidence = (
            found for _, verdict in battle.verdicts if verdict.seat == seat for found in verdict.evidence
        )
        differences = (*evidence, *next((each.differences for each in reports if each.differences), ()))
        final = [each.entry.report for each in reports if isinstance(each.entry.report, Result)]
        if final:
            claimed = _figures(final[-1].tick, claimed_counters(final[-1], result.counters)) | claimed
    return _conclude(f"battle of round {battle.round}", _facts(claimed, actual), faults, differences)


def _figures(tick: int, counters: Counters) -> Facts:
    return {
        "tick": tick,
        "killed": counters.killed,
        "total": counters.total,
        "leaks": counters.leaks,
        "bossDmg": counters.boss_dmg,
    }


def _facts(claimed: Facts, actual: Facts) -> tuple[Discrepancy, ...]:
    return tuple(
        Discrepancy(field=name, actual=actual.get(name), claimed=claimed.get(name))
        for name in actual | claimed
    )


def _conclude(
    what: str, facts: tuple[Discrepancy, ...], faults: list[str], differences: tuple[Discrepancy, ...] = ()
) -> Examination:
    summary = f"The record does not hold: {faults[0]}." if faults else f"The {what} replays as recorded."
    disputed = [
        fact for fact in facts if None not in (fact.claimed, fact.actual) and fact.claimed != fact.actual
    ]
    if contradicted := [*differences, *disputed]:
        summary += f" The replay contradicts the player: {describe(contradicted[0])}."
    return Examination(record_holds=not faults, summary=summary, facts=facts, differences=differences)
