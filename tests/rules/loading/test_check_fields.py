"""Packs that are sound entry by entry, but whose largest battle could not be started, reported or audited."""

import json

import msgspec
import pytest
import tomli_w

from referee.protocol.base import MAX_FRAME_BYTES
from referee.protocol.battle import Result
from rules.loading.files import parse
from sim.check import MOST_REPORTED_LEAKS
from sim.kernel import limits
from sim.result import BattleResult, Counters, Ending, Leak, PlayerResult, UnitResult
from tests.rules.loading.test_check import bundled, edited, errors

SIGNATURE_BYTES = 512
SPECIAL = "world/enemies/special.toml"
IMP = {"name": "Imp", "stats": {"health": 5}}


def lancer(abilities, **others):
    """One of the bundled pack's enemies, with these abilities."""
    tree = parse(bundled()[SPECIAL])
    tree["enemies"]["lancer"]["abilities"] = abilities
    tree["enemies"] |= others
    return {SPECIAL: tomli_w.dumps(tree).encode()}


def summon(on, amount=1, kit="imp", **more):
    return {"on": on, "effect": "summon", "kit": kit, "amount": amount, **more}


def test_the_largest_result_of_a_checked_pack_fits_a_frame():
    most, units = limits.LARGEST, limits.MAX_UNITS
    fielded = (UnitResult(1000, most, 1, 2**53),) * limits.MAX_PLACED
    player = PlayerResult(units, 2**53, most, (10**8,) * limits.MAX_BONDS, fielded)
    counters = Counters(most, most, most, (most,) * 4, most, (most,) * 2, most)
    leaked = (Leak(limits.MAX_SPAWNS - 1, limits.MAX_KITS - 1, 1),) * MOST_REPORTED_LEAKS
    result = BattleResult(limits.LONGEST_BATTLE, Ending.TIME_LIMIT, 0, counters, leaked, (player,) * 2)
    message = Result(battle_id="b" * 96, epoch=1, sim_id="0" * 16, tick=1, digest="0" * 16, result=result)
    assert len(json.dumps(msgspec.to_builtins(message))) + SIGNATURE_BYTES <= MAX_FRAME_BYTES


@pytest.mark.parametrize(
    "ability",
    [
        summon("death", 100),
        summon("interval", period=0.5),
        summon("hurt"),
        summon("deploy", target="all_allies"),
    ],
)
def test_more_offspring_than_a_result_can_list(ability):
    (error,) = errors(lancer([ability], imp=IMP))
    assert error.startswith(f"{SPECIAL}: enemies.lancer.abilities: as many as")
    assert "a result lists 1200" in error


def test_a_limit_or_an_uncounted_summon_keeps_the_result_short():
    assert errors(lancer([summon("hurt", limit=2)], imp=IMP)) == []
    assert errors(lancer([summon("hurt")], imp=IMP | {"counted": False})) == []


def test_more_kinds_of_unit_than_a_battle_holds():
    imps = {f"imp{number}": IMP | {"counted": False} for number in range(limits.MAX_KITS)}
    (error,) = errors(lancer([summon("death", kit=key) for key in imps], **imps))
    assert "enemies.lancer: with offspring" in error


def test_more_abilities_than_a_battle_holds():
    rows = [{"on": "death", "effect": "coins", "amount": number} for number in range(1, 2000)]
    imps = {f"imp{number}": IMP | {"abilities": rows} for number in range(limits.MAX_ABILITIES // 2000 + 1)}
    (error,) = errors(lancer([summon("death", kit=key) for key in imps], **imps))
    assert "enemies.imp0: with all that is given to its units" in error


def test_ranges_of_more_strips_than_a_battle_holds():
    def chequered(number):
        return ["#." * 20] * number + ["@"] + ["#." * 20] * (40 - number)

    summons = {f"odd{number}": IMP | {"attack": {"range": chequered(number)}} for number in range(12)}
    (error,) = errors({"z.toml": tomli_w.dumps({"summons": summons}).encode()})
    assert "attack.range: the ranges of one battle" in error


def test_more_work_than_an_audit_has_fuel_for():
    rows = [{"on": "interval", "period": 0.01, "effect": "heal", "amount": 1, "target": "all_allies"}] * 100
    (error,) = errors(lancer(rows))
    assert "enemies.lancer: among" in error


def test_so_is_a_storm_of_plain_attacks():
    attack = {"ranged": True, "radius": 99, "targets": 100, "hits": 100, "splash": 99}
    (error,) = errors(lancer([summon("death")], imp=IMP | {"attack": attack}))
    assert "enemies.imp: among" in error


def test_scaling_past_what_json_keeps_whole():
    files = edited("world/waves.toml", (r"healthStepPercent = \d+", "healthStepPercent = 1000"))
    files |= edited("world/modes.toml", (r"healthSteps = \[\d+", "healthSteps = [30"))
    (error,) = errors(files)
    assert "scaling: takes the health or attack of" in error
