"""What happens when a table is full."""

import msgspec
import pytest

from sim.battle import Battle
from sim.kernel import limits
from sim.kernel.codes import Role
from sim.kits import Rank
from sim.result import Ending
from sim.spec import FieldKind, PlayerSpec, Spawn
from sim.start import SpecError, starting_record
from tests.sim.builders import (
    LANE,
    ability,
    coin,
    dummy,
    flat,
    foe,
    gunner,
    kit,
    reaching,
    spec,
    striker,
    tile_map,
    unit,
)
from tests.sim.watch import stat


def horde(units, count, enemy, kits=None, **fields):
    spawns = tuple(Spawn(tick=0, kit="foe", route=0) for _ in range(count))
    return spec(units, kits={"foe": enemy} | (kits or {}), routes=(LANE,), spawns=spawns, **fields)


def test_spawns_wait_for_a_free_row(watch):
    field = watch(horde([], 1100, kit(move_speed=2)), 1)
    assert len(field.all(Role.ENEMY)) == limits.MAX_UNITS - 1
    assert (field.to().result.counters.leaks, field.result.tick) == (1100, 600)


def test_spawns_wait_for_free_tallies(watch):
    field = watch(horde([], 100, kit(*[coin("kill")] * 128, move_speed=2)), 1)
    assert len(field.all(Role.ENEMY)) == limits.MAX_TALLIES // 128
    assert field.to().result.counters.leaks == 100


def test_offspring_without_a_row_never_come(watch):
    breeder = kit(ability("summon", on="deploy", kit="foe", amount=2), move_speed=2)
    counters = watch(horde([], 1, breeder)).result.counters
    assert counters.total == counters.leaks == limits.MAX_UNITS - 1


def test_summons_stop_at_the_most_defenders(watch):
    caller = unit(kit(ability("summon", on="deploy", kit="pet", amount=100)), (11, 10))
    board = spec(
        [caller], [dummy()], kits={"pet": kit()}, tiles=tile_map(*["." * 21] * 6), rules={"summon_reach": 9}
    )
    assert len(watch(board, 1).all(Role.SUMMON)) == limits.MAX_DEFENDERS - 1


def test_a_buff_without_a_row_is_not_given_and_freed_rows_are_used_again(watch):
    rows = [
        ability(
            "modify",
            on="interval",
            period=2,
            target="all_foes",
            stat="mass",
            mode="flat",
            amount=1,
            seconds=1,
            radius=n,
        )
        for n in range(20)
    ]
    for tick in (61, 121):
        field = watch(horde([unit(kit(*rows))], 300, kit()), tick)
        assert sum(stat(figure, "mass") for figure in field.all(Role.ENEMY)) == limits.MAX_BUFFS


def test_a_shot_without_a_row_lands_at_once(watch):
    archers = [striker(tile=(9, n), weapon=reaching(ranged=True, targets=100)) for n in range(6)]
    field = watch(horde(archers, 100, kit()), 1)
    assert (len(field.scene.shots), sum(field.foes_lost)) == (
        limits.MAX_SHOTS,
        100 * (600 - limits.MAX_SHOTS),
    )


def test_leaks_past_the_list_are_still_counted(watch):
    nest = kit(ability("summon", on="interval", period=1, kit="mite", amount=50, limit=50))
    result = watch(horde([], 1, nest, {"mite": kit(move_speed=20)})).result
    assert (result.counters.leaks, len(result.leaked)) == (2501, limits.MAX_LEAKS)


def test_signals_past_the_queue_are_dropped_but_no_death_is(watch):
    bomb = unit(kit(ability("execute", on="interval", period=1, target="all_foes")))
    field = watch(horde([bomb], 200, kit(coin("ally_death"), coin("death"))))
    assert (field.result.counters.killed, field.result.ending) == (200, Ending.CLEARED)


def test_a_chain_of_triggers_ends_with_the_queue(watch):
    phoenix = kit(ability("revive", on="fatal", amount=100), flat("damage", 5000, on="fatal"), coin("fatal"))
    field = watch(spec([striker(attack=5000)], [foe(phoenix)]))
    assert (field.coins, field.result.counters.killed) == (limits.MAX_SIGNALS, 1)


def test_the_event_ring_keeps_the_newest(kernel):
    battle = Battle(kernel.engine, starting_record(spec([striker(attack=1, interval=0.1)], [dummy()])))
    battle.play()
    events = battle.events()
    assert (len(events), events[-1].tick, battle.events()) == (limits.MAX_EVENTS, 2997, [])


def test_a_boss_field_that_nobody_cuts_ends_after_an_hour(kernel):
    battle = Battle(
        kernel.engine, starting_record(spec(foes=[dummy(rank=Rank.LEADER)], kind=FieldKind.BOSS, pool=9))
    )
    battle.play()
    assert (battle.tick, battle.result().ending) == (108_000, Ending.TIME_LIMIT)


def test_two_full_boards_against_a_whole_unite_wave_fit(watch):
    rows = [
        ability("modify", on=on, stat="attack", amount=1 + n, seconds=5)
        for n in range(24)
        for on in ("passive", "hit")
    ]
    players = tuple(
        PlayerSpec(
            seat=seat, units=tuple(striker(*rows, tile=(10 + n // 7, 7 * seat + n % 7)) for n in range(20))
        )
        for seat in (0, 1)
    )
    splitter = gunner((9, 10), ability("summon", on="death", kit="mite", amount=2), health=2000, attack=1)[0]
    result = watch(
        horde([], 250, splitter, {"mite": kit(health=100)}, players=players, kind=FieldKind.UNITE)
    ).result
    assert (result.counters.total, result.counters.killed) == (750, 750)


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (spec([unit(kit())] * 27), "at most 26 units of one player"),
        (horde([], 2049, kit()), "at most 2048 spawns"),
        (spec([unit(kit(*[ability("status", status="stealth")] * 63))]), "at most 62 passive"),
        (spec([unit(kit(*[coin("hit", tag=str(n)) for n in range(70)]))]), "at most 62 tags"),
        (spec([unit(kit(ability("summon", on="hit", kit="ghost", amount=1)))]), "no kit 'ghost'"),
        (spec(foes=[foe(kit(), source=4)]), "spawn 0 names a route or a seat"),
        (spec(players=()), "needs a player"),
        (spec(tiles=("...",)), "19 rows of 21"),
        (spec(foes=[foe(kit(), coins=10**30)]), "too large"),
        (msgspec.structs.replace(spec(), pool=-1), "the pool"),
    ],
)
def test_a_spec_beyond_the_kernel_is_refused_with_the_cause(board, cause):
    with pytest.raises(SpecError, match=cause):
        starting_record(board)
