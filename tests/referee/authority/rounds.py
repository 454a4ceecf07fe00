"""Small rounds of each kind. Enemies walk a tile a game second, so an unhindered one is through in ten."""

import pytest
from msgspec.structs import replace

from referee.client import Reporter
from referee.client.cheating import lying
from referee.record.battles import VerifyMode
from rules.run_battles import outcomes, run_round
from rules.state.battles import BattleRound, BossTerms, Field
from sim.kits import Rank
from sim.spec import FieldKind, PlayerSpec, Route, RouteStep, StepKind
from sim.start import starting_record
from tests.sim.builders import ability, foe, kit, reaching, spec, unit
from tools.virtual_round import Network, VirtualRound

REPLAY, BOUNDS = VerifyMode.REPLAY, VerifyMode.BOUNDS
BOTH = pytest.mark.parametrize("mode", [REPLAY, BOUNDS])

GAIN = ability("layers", on="kill", bond="swift", amount=1, limit=10)
ARCHER = kit(GAIN, weapon=reaching(), attack=200)
SHARD = kit(health=100, move_speed=2)
WEAK = kit(health=300, move_speed=2)
SPLITTER = kit(ability("summon", on="death", kit="shard", amount=2), health=200, move_speed=2)
TOUGH = kit(ability("summon", on="death", kit="shard", amount=2), health=100_000, move_speed=2)
RUNNER = kit(ability("status", status="stealth"), health=1000, move_speed=4, life_cost=2)
STAY = Route(start=(9, 10), end=(9, 0), steps=(RouteStep(kind=StepKind.WAIT, seconds=1000),))


def player(seat, place):
    return PlayerSpec(
        seat=seat, units=(replace(unit(ARCHER, (11, 3 + place)), key="archer"),), layers={"swift": 5}
    )


def wave(*sources):
    """Three die, one of them splitting in two, and the last two get through, at about tick 600 and 660."""
    first, last = sources[0], sources[-1]
    return [
        foe(WEAK, source=first, coins=2),
        foe(SPLITTER, tick=90, source=last),
        foe(WEAK, tick=210, source=first),
        foe(TOUGH, tick=300, source=first),
        foe(TOUGH, tick=360, source=first, coins=3),
    ]


def field(name, seats, foes, **fields):
    players = tuple(player(seat, place) for place, seat in enumerate(seats))
    return Field(
        battle_id=f"m1/{name}",
        field_id=name,
        spec=spec((), foes, kits={"shard": SHARD}, players=players, **fields),
    )


def normal(seats=(0, 1)):
    fields = tuple(field(f"n:{seat}", [seat], wave(seat), time_limit=900) for seat in seats)
    return BattleRound(round=1, kind=FieldKind.NORMAL, fields=fields)


def unite():
    """Seats 0 and 1 help seats 2 and 3."""
    shared = field("unite", [0, 1], wave(2, 3), kind=FieldKind.UNITE, time_limit=900)
    return BattleRound(round=1, kind=FieldKind.UNITE, fields=(shared,))


def boss(groups=((0, 1), (2,)), pool=12_000, life=20, overtime=1800, escort=True, route=STAY):
    """Each archer deals the leader 200 a game second, from tick 0 on. An escort gets through at tick 150."""
    leader = kit(health=1000, move_speed=2, rank=Rank.LEADER, life_cost=1)
    foes = [foe(leader, route=route), *([foe(RUNNER)] if escort else [])]
    fields = (
        field(f"boss:{n}", seats, foes, kind=FieldKind.BOSS, pool=pool) for n, seats in enumerate(groups)
    )
    terms = BossTerms(pool=pool, life=life, overtime_tick=overtime, drain=1)
    return BattleRound(round=14, kind=FieldKind.BOSS, fields=tuple(fields), boss=terms)


ROUNDS = {FieldKind.NORMAL: normal, FieldKind.UNITE: unite, FieldKind.BOSS: boss}


def truth(kernel, battles):
    records = [starting_record(each.spec) for each in battles.fields]
    return outcomes(battles, run_round(kernel.engine, battles, records))


def virtual_round(kernel, battles, mode=REPLAY, others=None, absent=(), **options):
    """Everyone on a field is connected and honest, but for `others` and the `absent`."""
    players = {seat: Reporter for each in battles.fields for seat in each.seats} | (others or {})
    return VirtualRound(battles, kernel, mode, players, absent=absent, **options)


def verdicts(played):
    """By seat. It fails if a seat has two."""
    by_seat = {verdict.seat: str(verdict.verdict) for verdict in played.verdicts}
    assert len(by_seat) == len(played.verdicts) or None in by_seat
    return by_seat


def frames(played, viewer, kind):
    return [frame for frame in played.frames[viewer] if isinstance(frame, kind)]


def honest(mode):
    return "verified" if mode is REPLAY else "bounded"


def by_hand(kernel, battles, mode=REPLAY, **options):
    """A round in which seat 0 sends nothing by itself, and the true reports that it could, by tick."""
    claims = {}
    recorder = lying(lambda claim, _: claims.setdefault(claim.tick, claim))
    virtual_round(kernel, battles, others={0: recorder}).run()
    return virtual_round(kernel, battles, mode, {0: None}, network=Network(latency=0), **options), claims
