import zlib

import pytest
from msgspec.structs import replace

from referee.client import Reporter
from referee.client.cheating import boosted, doctoring, lying
from referee.protocol.battle import Challenge, Discrepancy, Result
from referee.record.battles import LoggedEvidence
from sim.battle import Battle
from sim.start import expand
from tests.referee.authority.rounds import frames, normal, virtual_round


def tampering(tick, reports_from):
    """Takes 7 from the oldest enemy's health at this tick, in the running battle's memory."""

    class Tampered(Battle):
        def play(self, until=None):
            passed = []
            if self.tick <= tick < until:
                passed = super().play(tick)
                layout = self._layout
                units = layout.offsets["live"] + layout.field("Live", "units").offset
                enemies = layout.offsets["live"] + layout.field("Live", "enemies").offset
                oldest = units + 8 + self._words[enemies // 8 + 1] * layout.size_of("Unit")
                self._words[(oldest + layout.field("Unit", "health").offset) // 8] -= 7
            return passed + super().play(until)

    class Tamperer(Reporter):
        def begin(self):
            return Tampered(self.engine, expand(self.start.state))

        def poll(self, now):
            claim = super().poll(now)
            return claim if claim and claim.tick >= reports_from else None

    return Tamperer


def witness(answer):
    class Witness(doctoring(boosted)):
        def testify(self, tick):
            return answer(super().testify(tick))

    return Witness


def test_a_late_report_is_traced_to_the_first_bad_checkpoint_and_the_unit(kernel):
    played = virtual_round(kernel, normal([0]), others={0: tampering(500, reports_from=660)}).run()
    (verdict,) = played.verdicts
    assert (verdict.verdict, verdict.tick, verdict.evidence_tick) == ("mismatch", 540, 540)
    (only,) = verdict.evidence
    assert only.unit.startswith("foe") and (only.field, only.actual - only.claimed) == ("health", 7)
    assert verdict.detail == f"tick 540, {only.unit}, health: referee {only.actual}, client {only.claimed}"
    assert len(frames(played, 0, Challenge)) <= 2 + 4  # the two ends, then a bisection of nine
    exhibits = [entry.evidence.tick for entry in played.entries if isinstance(entry, LoggedEvidence)]
    assert exhibits == [540, 660]


def test_a_doctored_stat_is_named(kernel):
    (verdict,) = (
        virtual_round(kernel, normal([0]), others={0: doctoring(boosted)}, time_scale=10).run().verdicts
    )
    assert verdict.tick == 60
    assert (
        Discrepancy(unit="archer (unit 1)", field="stats.attack", actual=200, claimed=601) in verdict.evidence
    )


def test_a_weakened_enemy_is_named_though_it_comes_after_the_failed_report(kernel):
    def weakened(spec):
        key = spec.spawns[0].kit
        foe = spec.kits[key]
        return replace(spec, kits=spec.kits | {key: replace(foe, stats=replace(foe.stats, attack=1))})

    battles = normal([0])
    (field,) = battles.fields
    late = replace(
        field.spec, spawns=tuple(replace(each, tick=each.tick + 130) for each in field.spec.spawns)
    )
    battles = replace(battles, fields=(replace(field, spec=late),))
    (verdict,) = virtual_round(kernel, battles, others={0: doctoring(weakened)}).run().verdicts
    assert verdict.tick == 60 and 130 < verdict.evidence_tick <= late.spawns[0].tick + 60
    first = verdict.evidence[0]
    assert first.unit.startswith(f"{late.spawns[0].kit} (unit ")
    assert (first.field, first.actual, first.claimed) == (
        "stats.attack",
        late.kits[late.spawns[0].kit].stats.attack,
        1,
    )


def test_a_false_counter_under_a_true_digest_is_named(kernel):
    def pocket(claim, _):
        if not isinstance(claim, Result):
            return claim
        (player,) = claim.result.players
        return replace(claim, result=replace(claim.result, players=(replace(player, layer_gains=(6,)),)))

    (verdict,) = virtual_round(kernel, normal([0]), others={0: lying(pocket)}).run().verdicts
    assert verdict.differences == (Discrepancy(field="players[0].layerGains[0]", actual=5, claimed=6),)
    assert (verdict.tick, verdict.evidence) == (660, ())


@pytest.mark.parametrize(
    "answer",
    [
        lambda evidence: None,
        lambda evidence: replace(evidence, tick=7),
        lambda evidence: replace(evidence, state=b"junk"),
        lambda evidence: replace(evidence, state=zlib.compress(b"\xff" * 800)),
        lambda evidence: replace(evidence, state=zlib.compress(bytes(50_000_000))),
    ],
    ids=["refused", "another tick", "not zlib", "no state", "a bomb"],
)
def test_a_client_that_refuses_or_sends_junk_still_gets_its_verdict(kernel, answer):
    played = virtual_round(kernel, normal([0]), others={0: witness(answer)})
    (verdict,) = played.run(1 + 3.1).verdicts
    assert (verdict.verdict, verdict.tick, verdict.evidence) == ("mismatch", 60, ())
    assert verdict.differences[-1].field == "digest"


def test_true_evidence_does_not_undo_a_false_report(kernel):
    false_digest = lying(lambda claim, _: replace(claim, digest="0" * 16) if claim.tick == 180 else claim)
    (verdict,) = virtual_round(kernel, normal([0]), others={0: false_digest}).run().verdicts
    assert (verdict.verdict, verdict.tick) == ("mismatch", 180)
