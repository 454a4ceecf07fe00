"""The bundled enemy side, and its play in the real kernel."""

from itertools import product

import pytest
from msgspec.structs import replace

from rules.loading.load import load_pack
from rules.pack.world import EnemyType
from rules.waves import LeakedEnemy, RoundEnemies, enemy_kits, unite_wave
from rules.waves.rounds import template_wave
from sim.abilities import DamageType
from sim.battle import Battle, run
from sim.grid import LEGEND, DeviceKind, Facing, Footing, tile_kind
from sim.kits import Rank
from sim.lanes import route_tiles
from sim.result import Ending
from sim.spec import FieldKind
from sim.start import starting_record
from tests.sim.builders import ability, foe, kit, reaching, spec, unit

PACK = load_pack()
MODE = "coop-HARD"
BOARD = list(product(range(9, 13), range(2, 11)))
SLOW_WALKERS = RoundEnemies(type=EnemyType.SPECIAL, normal="pikeman", elite="wrecker", special="siege_ram")
SLOW_FLYERS = RoundEnemies(type=EnemyType.FLY, normal="scout_kite", elite="bomb_glider", special="sky_barge")


def undefended(stage, wave, seconds):
    return spec(
        kind=wave.kind,
        tiles=stage.tiles,
        devices=stage.opening_devices,
        kits=enemy_kits(PACK, MODE, 13, wave.enemies),
        routes=wave.routes,
        spawns=wave.spawns(0),
        time_limit=seconds * 60,
    )


def test_the_size_of_the_enemy_side():
    common = [enemy for enemy in PACK.enemies.values() if enemy.rank in (Rank.NORMAL, Rank.ELITE)]
    assert len(common) >= 60
    assert {enemy.type for enemy in common} == set(EnemyType)
    assert sorted(leader.hidden for leader in PACK.leaders.values()) == [False] * 7 + [True] * 3
    assert len(PACK.stages) == 8
    assert {mark for stage in PACK.stages.values() for row in stage.tiles for mark in row} == set(LEGEND)
    assert {device.kind for stage in PACK.stages.values() for device in stage.devices} == set(DeviceKind) - {
        "seal",
        "storm",
        "turret",
        "bush",
    }  # those are the imported season's


def test_no_two_enemies_differ_only_in_numbers():
    def manner(enemy):
        attack = enemy.attack
        return (
            (enemy.flying, enemy.hits_to_kill > 0, enemy.immune, enemy.rank in (Rank.LEADER, Rank.PART)),
            (
                attack.damage,
                attack.ranged,
                attack.prefer,
                attack.targets,
                attack.hits,
                attack.chain,
                attack.splash > 0,
            ),
            tuple(
                (a.on, a.when, a.effect, a.target, a.stat, a.status, a.element, a.basis, a.kit)
                for a in enemy.abilities
            ),
        )

    alike = {}
    for key, enemy in PACK.enemies.items():
        alike.setdefault(manner(enemy), []).append(key)
    assert [keys for keys in alike.values() if len(keys) > 1] == []


@pytest.mark.parametrize("stage", PACK.stages.values(), ids=PACK.stages)
def test_a_board_is_the_same_on_every_field_and_can_block_both_lanes(stage):
    def footing(row, column):
        return tile_kind(stage.tiles, (row, column)).footing

    for row, column in BOARD:
        here = footing(row, column)
        assert footing(row, column + 8) == footing(row - 7, column) == footing(row - 7, 20 - column) == here
    for route in ("lower", "upper"):
        lane = route_tiles(stage.tiles, stage.opening_devices, PACK.routes[route], False)
        assert sum(footing(*tile) is Footing.LOW for tile in lane) >= 5


@pytest.mark.parametrize("stage", PACK.stages.values(), ids=PACK.stages)
def test_even_slow_enemies_cross_an_empty_field_within_the_limit(kernel, stage):
    mode = PACK.mode_waves[MODE]
    rounds = list(zip(mode.templates, mode.combat_seconds, strict=True))
    waves = [
        (template_wave(PACK, template, pick, FieldKind.NORMAL), seconds)
        for (template, seconds), pick in product(rounds, (SLOW_WALKERS, SLOW_FLYERS))
    ]
    waves.append((unite_wave(PACK, [LeakedEnemy("raider", 0), LeakedEnemy("scout_kite", 0)], helpers=2), 45))
    for number, (wave, seconds) in enumerate(waves):
        result = run(kernel.engine, starting_record(undefended(stage, wave, seconds))).result
        assert result.ending is Ending.CLEARED, number


@pytest.mark.parametrize("key", PACK.leaders)
def test_both_players_can_hit_a_leader_and_drive_it_through_its_phases(kernel, key):
    wave = template_wave(PACK, PACK.leaders[key].pair_template, SLOW_WALKERS, FieldKind.BOSS)
    assert Rank.PART in {PACK.enemies[enemy].rank for enemy in wave.enemies}
    sword = kit(health=10**7, attack=25_000, weapon=replace(reaching(), range=("@#",), targets=9))
    for stage, (side, facing) in product(PACK.stages.values(), ((-1, Facing.RIGHT), (1, Facing.LEFT))):
        # Beside a huge leader's body, or on a roaming one's round.
        places = (
            [(row, 10 + 3 * side) for row in (2, 3, 4)] if PACK.enemies[key].huge else [(2, 10 + 4 * side)]
        )
        free = set(places) - {device.tile for device in stage.opening_devices}
        tile = min(place for place in free if tile_kind(stage.tiles, place).footing is not Footing.NONE)
        field = replace(undefended(stage, wave, 0), pool=30_000)
        players = (replace(field.players[0], units=(unit(sword, tile, facing),)),)
        battle = Battle(kernel.engine, starting_record(replace(field, players=players)))
        battle.play(30 * 150)
        assert max(figure.phase for figure in battle.snapshot().units) == 2, (stage.name, facing)


def battle_of(kernel, enemy):
    """What a viewer sees when a crowd of an enemy meets a weak, a fair and a strong squad."""
    kits = enemy_kits(PACK, "coop-NORMAL", 1, ["raider", *enemy.offspring])
    crowd = [foe(enemy, tick=tick) for tick in (0, 0, 0, 150, 150, 400, 400)]
    foes = [*crowd, foe(enemy, (9, 7)), foe(enemy, (10, 10)), foe(enemy, (11, 10)), foe(kits["raider"])]
    slowing = ability("status", on="hit", status="slow", amount=5, seconds=9, target="other")
    scenes = []
    for attack, health in ((40, 2500), (150, 90_000), (1100, 90_000)):
        caster = reaching(DamageType.ARTS, targets=9)
        squad = [
            unit(kit(health=health, defence=200, block=9, redeploy=5), (9, 7)),
            unit(kit(health=90_000, defence=200, block=3), (9, 5)),
            unit(kit(health=9000, attack=attack, weapon=reaching(ranged=True, targets=9)), (10, 6)),
            unit(kit(slowing, health=9000, attack=attack, weapon=caster), (10, 7)),
        ]
        battle = Battle(kernel.engine, starting_record(spec(squad, foes, kits=kits)))
        for tick in range(20, 1800, 45):
            battle.play(tick)
            scenes.append(battle.snapshot())
    return scenes


@pytest.mark.parametrize(
    "key",
    [key for key, enemy in PACK.enemies.items() if enemy.abilities and enemy.rank in ("normal", "elite")],
)
def test_every_ability_of_an_enemy_changes_a_battle(kernel, key):
    enemy = PACK.enemies[key]
    whole = battle_of(kernel, enemy)
    for index in range(len(enemy.abilities)):
        without = replace(enemy, abilities=enemy.abilities[:index] + enemy.abilities[index + 1 :])
        changed = battle_of(kernel, without) != whole
        assert changed, index
