import msgspec
import pytest

from sim.kernel.codes import Presence
from sim.kits import Attack, Casting, Rank, Skill, SkillKind
from sim.result import Ending, UnitResult
from sim.sheet import opening_stats
from sim.spec import Carried, FieldKind, PlayerSpec
from tests.sim.builders import ability, dummy, flat, foe, kit, reaching, spec, striker, unit


def boss_field(units, foes, pool=100_000, **fields):
    return spec(units, foes, kind=FieldKind.BOSS, pool=pool, **fields)


def leader(*abilities, tile=(9, 8), **fields):
    return dummy(tile, *abilities, rank=Rank.LEADER, **fields)


def pair(first, second, **fields):
    return PlayerSpec(seat=0, units=(first,), **fields), PlayerSpec(seat=3, units=(second,))


def test_a_cleared_field_reports_kills_coins_and_damage_without_overkill(watch):
    result = watch(spec([striker()], [foe(kit(health=150), coins=2)])).result
    assert (result.tick, result.ending, result.perfect, result.counters.left) == (
        31,
        Ending.CLEARED,
        1,
        (0,) * 4,
    )
    player = result.players[0]
    assert (player.kills, player.damage, player.coins, player.units) == (
        1,
        150,
        2,
        (UnitResult(1000, 0, 0, 150),),
    )


@pytest.mark.parametrize(("kind", "leaked"), [("normal", [0]), ("unite", [0, 1])])
def test_the_time_limit_leaks_the_living_and_a_unite_field_also_the_unspawned(watch, kind, leaked):
    result = watch(
        spec(foes=[dummy(), foe(kit(), tick=500, source=1)], time_limit=100, kind=FieldKind(kind))
    ).result
    assert (result.tick, result.ending, result.perfect) == (100, Ending.TIME_LIMIT, 0)
    assert [leak.spawn for leak in result.leaked] == leaked


def test_uncounted_enemies_are_no_kills_no_leaks_and_not_waited_for(watch):
    prey = foe(kit(health=100, counted=False), (9, 1), coins=5)
    runner = foe(kit(move_speed=20, counted=False))
    result = watch(spec([striker()], [prey, runner, dummy(health=100), dummy((9, 9), counted=False)])).result
    assert (result.tick, result.counters.killed, result.counters.total, result.counters.leaks) == (
        31,
        1,
        1,
        0,
    )
    assert result.players[0].coins == 0


def test_a_bounty_goes_to_the_player_who_kills(watch):
    players = pair(striker(), striker(tile=(10, 6)))
    result = watch(spec(foes=[foe(kit(health=200), coins=4)], players=players, kind=FieldKind.UNITE)).result
    assert [(player.kills, player.coins, player.damage) for player in result.players] == [
        (0, 0, 100),
        (1, 4, 100),
    ]


def test_a_players_own_abilities_leave_the_partner_out(watch):
    own = (ability("modify", target="all_allies", stat="attack", amount=50),)
    players = pair(striker(), striker(tile=(10, 6)), abilities=own)
    assert watch(boss_field([], [leader()], players=players), 1).result.counters.by == (150, 100)


def test_operators_carry_their_state_into_a_unite_field(watch):
    skill = Skill(kind=SkillKind.TIMED, casting=Casting.HURT, cost=10, initial=9, seconds=5)
    states = [
        Carried(health=400, charge=2500),
        Carried(health=1000, charge=0, skill_running=True),
        Carried(health=0, charge=0),
    ]
    units = [unit(kit(skill=skill, redeploy=3), (10, n), carried=state) for n, state in enumerate(states)]
    field = watch(spec(units, [dummy()], kind=FieldKind.UNITE), 30)
    assert field.result.players[0].units == (
        UnitResult(400, 3500, 0, 0),
        UnitResult(1000, 0, 1, 0),
        UnitResult(0, 0, 0, 0),
    )
    assert (field.to(90).unit(2).presence, field.to(91).unit(2).health) == (Presence.DOWN, 1000)


def test_deployment_goes_top_row_first_left_to_right_and_summons_last(watch):
    units = [unit(kit(), (12, 0), owner=902), unit(kit(), (9, 2)), unit(kit(), (11, 5)), unit(kit(), (11, 4))]
    field = watch(spec(units, [foe(kit(), tick=9)]), 0)
    assert [event.unit for event in field.shown("deploy")] == [field.unit(n).id for n in (3, 2, 1, 0)]


def test_a_leader_never_falls_and_its_damage_counts_against_the_pool(watch):
    field = watch(boss_field([striker(attack=30_000)], [leader()]), 150)
    assert (field.result.counters.boss_dmg, field.result.ending, field.foe().health) == (
        150_000,
        Ending.RUNNING,
        0,
    )


@pytest.mark.parametrize(("attack", "dealt"), [(299_999, 299_999), (300_000, 0)])
def test_the_leader_hit_limit_cancels_the_whole_hit(watch, attack, dealt):
    assert watch(boss_field([striker(attack=attack)], [leader()]), 1).result.counters.boss_dmg == dealt


def test_the_hit_limit_comes_before_shields_and_spares_parts(watch):
    foes = [
        leader(flat("shield", 200_000, on="deploy")),
        dummy(health=10**6, rank=Rank.PART, passes_damage=25),
    ]
    field = watch(boss_field([striker(attack=400_000, weapon=reaching(targets=2))], foes), 1)
    assert (field.result.counters.boss_dmg, field.foe().shield) == (100_000, 200_000)


def test_a_huge_leader_is_in_range_by_any_tile_of_its_body(watch):
    units = [striker(tile=tile, weapon=Attack()) for tile in [(11, 4), (11, 3), (12, 6)]]
    result = watch(boss_field(units, [leader(tile=(10, 6), huge=True)]), 1).result
    assert [each.damage for each in result.players[0].units] == [100, 0, 0]


def test_a_leader_changes_phase_by_its_fields_share_of_the_pool(watch):
    turn = ability("phase", on="hurt", when="health_below", threshold=50, amount=1)
    armour = ability("modify", when="phase_is", threshold=1, stat="defence", mode="flat", amount=90)
    field = watch(boss_field([striker()], [leader(turn, armour)], pool=500), 120)
    assert (field.ticks("phase"), field.amounts("damage")) == ([60], [100, 100, 100, 10])


def test_a_boss_field_ends_when_the_leader_walks_out_and_leaks_cost_their_life(watch):
    foes = [foe(kit(move_speed=2, rank=Rank.LEADER, life_cost=30)), foe(kit(move_speed=4))]
    result = watch(boss_field([], foes)).result
    assert (result.tick, result.ending, result.counters.life_lost) == (300, Ending.CLEARED, 31)


def test_opening_stats_include_auras_and_opening_abilities(kernel):
    rows = [
        ability("modify", target="all_allies", stat="attack", amount=25),
        ability("modify", on="battle_start", stat="redeploy", amount=-25),
    ]
    board = spec([unit(kit(*rows), (9, 1)), striker()])
    stats = opening_stats(kernel.engine, board)
    assert stats[901].redeploy == 52.5
    assert stats[1005] == msgspec.structs.replace(striker().kit.stats, attack=125)
