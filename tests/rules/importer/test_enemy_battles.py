"""Official enemies in small battles, worked out from their descriptions and the tables' figures."""

import json

import pytest
from msgspec.structs import replace

from rules.importer.enemy_entry import EnemyEntry
from rules.importer.source import Source
from rules.pack.reading import narrowed
from rules.waves.scaling import enemy_kits, with_offspring
from sim.abilities import DamageType
from sim.kernel.codes import Role
from sim.kits import Kit
from sim.spec import FieldKind, Route
from tests.sim.builders import ability, dummy, flat, foe, kit, reaching, spec, striker, tile_map, unit
from tests.sim.watch import Watch, stat, statuses

WALKERS = [{"measure": "flying", "of": "target", "below": 1}]
KING = "enemy_9032_aclionk"
WALL = unit(kit(health=10**7, block=2), (9, 10))  # holds whoever comes, from tick 0


@pytest.fixture(scope="module")
def number(gamedata):
    """`number("1045_hammer", "s.stuncombat.stun")` is a figure of the tables."""
    source = Source(gamedata)

    def look_up(key, formula):
        return EnemyEntry(source, "enemies", key, key, source.enemy(f"enemy_{key}", 0), str).number(formula)

    return look_up


@pytest.fixture
def stats(official_pack):
    return lambda key: official_pack.enemies[f"enemy_{key}"].stats


@pytest.fixture
def fight(official_pack, kernel):
    def play(keys, units, until, **fields):
        names = [f"enemy_{key}" for key in keys.split()]
        kits = {
            key: narrowed(Kit, official_pack.enemies[key]) for key in with_offspring(official_pack, names)
        }
        battle = spec(units, [foe(kits[key]) for key in names], kits=kits, **{"time_limit": 9000} | fields)
        return Watch(kernel.engine, replace(battle, rules=official_pack.battle)).to(until)

    return play


def slayer(tick):
    """Fells every walker on that tick."""
    slays = ability("execute", on="interval", period=tick / 30, target="all_foes", limit=1, requires=WALKERS)
    return unit(kit(slays), (12, 0))


@pytest.mark.parametrize("key", ["1041_lazerd", "1229_darmy", "1328_cbjedi", "10067_ftsjc"])
def test_arts_pass_through_defence(fight, official_pack, key):
    armoured = unit(kit(health=10**6, block=1, defence=10**5, resist=50), (9, 10))
    assert (
        fight(key, [armoured], 20).amounts("damage")[0]
        == official_pack.enemies[f"enemy_{key}"].stats.attack // 2
    )


@pytest.mark.parametrize(
    "key", ["1158_divman", "1160_hvyslr", "10065_ftzlc", "1433_dsbasi", "10043_sailor", "1175_dushdo_2"]
)
def test_an_escort_has_nothing_of_its_waves_type(official_pack, key):
    abilities = official_pack.enemies[f"enemy_{key}"].abilities
    assert not {"element", "poison", "resist"} & {row.status or row.stat or row.effect for row in abilities}


def test_a_hammer_stuns_with_the_attack_after_those_that_charge_it(fight, number, stats):
    due = round(number("1045_hammer", "s.stuncombat.sp_cost") * stats("1045_hammer").interval * 30)
    seen = fight("1045_hammer", [WALL], due)
    assert statuses(seen.unit()) == set()
    assert statuses(seen.to(due + 2).unit()) == {"stun"}


def test_a_prison_boss_breaks_free_after_its_attacks_and_frees_all(fight, number, stats):
    slowed = 100 + number("1121_lifbos", "confinement.attack_speed")
    waits = number("1121_lifbos", "confinement.times") - 1
    last_attack = round(waits * stats("1121_lifbos").interval * 100 / slowed * 30)
    # The other prisoner is held by nobody, and so never attacks.
    blocker = unit(kit(ability("status", status="bind", target="all_foes"), health=10**7, block=1), (9, 10))
    seen = fight("1121_lifbos 1116_liprr", [blocker], last_attack - 5)
    assert [stat(seen.foe(place), "attack_speed") for place in (0, 1)] == [slowed] * 2
    freed = [
        int(stats(key).attack * (1 + number(key, "liberty.atk"))) for key in ("1121_lifbos", "1116_liprr")
    ]
    assert [stat(seen.to(last_attack + 10).foe(place), "attack") for place in (0, 1)] == freed


def test_a_diver_is_stronger_hidden_and_unharmed_in_water(fight, number, stats):
    diver = fight("1158_divman", [], 61, tiles=tile_map("w" * 11))
    assert diver.foes_lost == [0]
    assert "stealth" in statuses(diver.foe())
    assert stat(diver.foe(), "attack") == int(
        stats("1158_divman").attack * (1 + number("1158_divman", "swim.atk"))
    )


def test_a_halberd_leaves_the_blades_that_it_has_not_used(fight, number, stats):
    second_attack = round(stats("1207_sfji").interval * 30)
    seen = fight("1207_sfji", [WALL, slayer(second_attack + 5)], second_attack + 10)
    assert len(seen.all(Role.ENEMY)) == number("1207_sfji", "deadspawn.cnt") - 2


@pytest.mark.parametrize(("spare", "killed"), [(0, 1), (1, 0)])
def test_an_ember_dies_of_so_many_hits_or_rises(fight, number, spare, killed):
    hits = round(number("1288_duskls", "revive[trigger].prop_max_hp")) - spare
    pecks = unit(kit(flat("damage", 1, on="interval", period=0.5, target="all_foes", limit=hits)))
    seen = fight("1288_duskls", [slayer(1), pecks], 400)
    assert seen.result.counters.killed == killed


def test_a_gargoyle_turns_to_stone_and_then_flies_past(fight, number, stats):
    seen = fight("1172_dugago", [WALL, slayer(1)], 20)
    assert stat(seen.foe(), "defence") == stats("1172_dugago").defence + number("1172_dugago", "stone.def")
    assert seen.to().result.counters.leaks == 1


def test_armour_wears_away_by_the_hit(fight, number, stats):
    each = number("1329_cbshld", "def_reduce.def/def_reduce.max_stack_cnt")
    seen = fight("1329_cbshld", [striker()], 100)
    assert stat(seen.foe(), "defence") == stats("1329_cbshld").defence + 4 * each


@pytest.mark.parametrize(("healed_after", "seconds"), [(99, 3), (1.5, 1)])
def test_bleeding_outlasts_its_cause_until_it_is_healed(fight, number, stats, healed_after, seconds):
    patient = unit(kit(flat("heal", 1, on="interval", period=healed_after), health=10**6, block=1), (9, 10))
    seen = fight("1270_nhstlk 1005_yokai", [patient, slayer(6)], 95)
    bleeding = number("1270_nhstlk", "bleeding.attack@bleeding_damage")
    assert seen.amounts("damage") == [stats("1270_nhstlk").attack] + [bleeding] * seconds


def test_rot_hurts_low_ground_more_than_high(fight, number):
    low, high = unit(kit(), (10, 9)), unit(kit(), (10, 10))
    tiles = tile_map("...........", "...........", "..........^", "...........")
    seen = fight("1267_nhpbr 1005_yokai", [low, high, slayer(3)], 70, tiles=tiles)
    each = [number("1267_nhpbr", f"polluteddie.polluted_damage_{where}") for where in ("low", "high")]
    assert seen.units_lost == [2 * each[0], 2 * each[1], 0]


def test_a_chalice_takes_the_harm_meant_for_walkers(fight, number):
    blow = flat("damage", 1000, on="interval", period=0.5, target="all_foes", limit=1, requires=WALKERS)
    share = number("1430_lrrook", "takedmg.damage_scale")
    assert fight("1007_slime 1430_lrrook", [unit(kit(blow))], 17).foes_lost == [
        1000 * share,
        1000 * (1 - share),
    ]


def test_phalanxes_guard_each_other(fight, number, stats):
    seen = fight("1169_duphlx 1169_duphlx 1169_duphlx 1007_slime", [], 20)
    assert stat(seen.foe(), "defence") == stats("1169_duphlx").defence + 2 * number(
        "1169_duphlx", "auradefup.def"
    )


def test_a_drifter_passes_over_blockers_until_it_is_stunned(fight):
    blocker = unit(kit(health=10**7, block=1), (9, 5))
    stuns = unit(
        kit(ability("status", on="interval", period=1, target="all_foes", status="stun", seconds=1, limit=1))
    )
    assert [
        fight("2025_syufo", units, 3000).result.counters.leaks for units in ([blocker], [blocker, stuns])
    ] == [1, 0]


def test_porcelain_breaks_only_to_arts(fight):
    lost = [
        fight("1204_msfhu", [striker(weapon=reaching(each))], 31).foes_lost
        for each in (DamageType.PHYSICAL, DamageType.ARTS)
    ]
    assert lost == [[0], [2]]


def test_a_crossbow_shoots_along_its_row_and_column_alone(fight, number):
    shot = round(number("1404_msnip", "s.crossattack.init") * 30) + 10
    seen = fight("1404_msnip", [unit(kit(), (9, 1)), unit(kit(), (11, 5))], shot)
    assert [statuses(seen.unit(place)) for place in (0, 1)] == [{"stun"}, set()]


def test_a_shamans_bolt_weakens_as_it_jumps(fight, number, stats):
    row = [unit(kit(health=10**6), (10, column)) for column in (8, 7, 6, 5)]
    near = [replace(row[0], kit=kit(health=10**6, taunt=1)), *row[1:]]
    attack, share = stats("2050_smsha").attack, number("2050_smsha", "attack.attack@chain.atk_scale")
    assert fight("2050_smsha", near, 20).units_lost == [
        attack,
        int(attack * share),
        int(attack * share**2),
        0,
    ]


def test_the_phantom_slips_past_and_leaves_an_afterimage(fight, number):
    blink = round(number("2016_csphtm", "s.blink.init") * 30) + 10
    seen = fight("2016_csphtm", [WALL], blink, kind=FieldKind.BOSS, pool=10**6)
    assert sorted(figure.x // 100 for figure in seen.all(Role.ENEMY)) == pytest.approx([85, 100], abs=2)


@pytest.fixture
def king_fight(official_pack, kernel):
    def play(units, pool):
        kits = enemy_kits(official_pack, "coop-FUNNY", 14, [KING])
        leader = foe(kits[KING], route=Route(start=(9, 16), end=(9, 2)))
        return Watch(
            kernel.engine, spec(units, [leader], kits=kits, kind=FieldKind.BOSS, pool=pool, time_limit=0)
        )

    return play


@pytest.fixture(scope="module")
def king_skills(gamedata):
    level = json.loads(next(gamedata.rglob("level_act1autochess_h07_06.json")).read_bytes())
    record = next(each for each in level["enemyDbRefs"] if each["id"] == KING)["overwrittenData"]
    return {
        skill["prefabKey"]: skill | {each["key"]: each["value"] for each in skill["blackboard"]}
        for skill in record["skills"]
    }


def test_the_kings_shield_lasts_until_his_next_throw(king_fight, king_skills):
    seen, pace = king_fight([], 1000), king_skills["equip"]["spCost"] * 30
    shields = [seen.to(round(throws * pace)).all(Role.ENEMY)[0].shield for throws in (3.5, 4.5, 5.5, 8.5)]
    assert shields == [0, king_skills["store"]["dynamic"], 0, king_skills["store"]["dynamic"]]


def test_the_wounded_king_throws_at_as_many_as_his_skill_says(king_fight, king_skills):
    wounds = ability(
        "damage", on="interval", period=1, limit=1, target="all_foes", damage="true", basis="flat", amount=600
    )
    apart = [unit(kit(health=10**6), (row, column)) for row in (9, 12) for column in (3, 6)]
    seen = king_fight([*apart, unit(kit(wounds, health=10**6), (12, 0))], 1000)
    seen.to(king_skills["equipA"]["spCost"] * 30 + 20)
    assert seen.battle.result().counters.boss_dmg == 600
    assert sum(map(bool, seen.units_lost)) == king_skills["equipA"]["max_target"]


def test_the_bishop_grows_as_the_pool_falls(fight, number, stats):
    third = flat("damage", 340, on="interval", period=1, target="all_foes", limit=2)
    seen = fight("1521_dslily", [unit(kit(third, health=10**7))], 50, kind=FieldKind.BOSS, pool=1000)
    for tick, key in ((50, "atkup1.atk"), (80, "atkup2.atk")):
        assert stat(seen.to(tick).foe(), "attack") == int(
            stats("1521_dslily").attack * (1 + number("1521_dslily", key))
        )


def test_the_bishop_raises_tentacles_where_and_when_its_level_says(official_pack, kernel, gamedata):
    level = json.loads(next(gamedata.glob("levels/activities/*/*_h07_04.json")).read_bytes())
    tiles = {each["alias"]: tuple(each["position"].values()) for each in level["predefines"]["tokenInsts"]}
    phases = [
        {tiles[action["key"]] for action in phase["actions"]}
        for phase in level["branches"]["dslily_dstnta"]["phases"]
    ]
    record = next(each for each in level["enemyDbRefs"] if each["id"] == "enemy_1521_dslily")
    skills = {each["prefabKey"]: each for each in record["overwrittenData"]["skills"]}
    grown = 75 + skills["SummonTentacG1"]["initCooldown"]  # it first grows after 75 s
    due = [skills["SummonTentac"]["initCooldown"]]
    due += [grown + casts * skills["SummonTentacG1"]["cooldown"] for casts in range(4)]

    kits = enemy_kits(official_pack, "coop-HARD", 14, ["enemy_1521_dslily"])
    stage = official_pack.stages["act1autochess_m02"]
    leader = foe(kits["enemy_1521_dslily"], route=Route(start=(3, 10), end=(2, 2)))
    battle = spec([], [leader], kits=kits, tiles=stage.tiles, kind=FieldKind.BOSS, pool=1000)
    seen = Watch(kernel.engine, battle)

    def risen(seconds):
        figures = seen.to(round(seconds * 30)).all(Role.ENEMY)[1:]
        return sorted((each.y // 1000, each.x // 1000) for each in figures)

    standing = set()
    for seconds, phase in zip(due, phases, strict=False):
        assert risen(seconds - 1) == sorted(standing)
        standing |= phase
        assert risen(seconds + 2) == sorted(standing)
    assert len(standing) == len(tiles)


@pytest.mark.parametrize(("damage", "hits"), [(DamageType.ARTS, 1), (DamageType.TRUE, 2)])
def test_a_security_shield_stops_one_hit_but_no_true_damage(fight, damage, hits):
    assert fight("1249_lysdb_2", [striker(weapon=reaching(damage))], 31).foes_lost == [100 * hits]


@pytest.mark.parametrize(
    ("key", "close", "far"),
    [
        ("1512_mcmstr", "combat.attack@mcmstr_rage_attack.atk_scale", "1"),
        ("1272_nhtank", "empty.attack@chuang_atk_scale", "1"),
        ("1364_spnaxe_2", "1", "attack.attack@ranged_atk_scale"),
    ],
)
def test_a_blocker_takes_a_close_blow_from_the_very_first(fight, number, stats, key, close, far):
    for operator, scale in ((WALL, close), (unit(kit(health=10**6), (10, 10)), far)):
        assert fight(key, [operator], 20).units_lost == [int(stats(key).attack * number(key, scale))]


def test_a_shamans_spur_jumps_from_each_enemy_to_the_next(official_pack, kernel, number):
    shaman = narrowed(Kit, official_pack.enemies["enemy_2050_smsha"])
    shaman = replace(shaman, stats=replace(shaman.stats, move_speed=0))
    # The last is near the shaman, but too far from each of the row for a jump.
    others = [dummy(tile) for tile in ((9, 8), (9, 7), (9, 6), (9, 5), (12, 10))]
    seen = Watch(kernel.engine, spec([], [foe(shaman), *others]))
    seen.to(round(number("2050_smsha", "s.chainbuff.init") * 30) + 20)
    spurred = 100 + number("2050_smsha", "s.chainbuff.attack_speed")
    assert [stat(seen.foe(place), "attack_speed") for place in range(1, 6)] == [spurred] * 3 + [100] * 2


def test_an_operator_sinks_in_the_mire_step_by_step(official_pack, kernel):
    stage = next(each for each in official_pack.stages.values() if "m" in "".join(each.tiles))
    battle = spec([unit(kit(*stage.abilities), (9, 5))], [foe(kit())], tiles=tile_map(".....m....."))
    seen, step = (
        Watch(kernel.engine, replace(battle, rules=official_pack.battle)),
        official_pack.battle.mire_attack_speed,
    )
    speeds = [stat(seen.to(tick).unit(), "attack_speed") for tick in (1, 35, 65, 900, 1200)]
    assert speeds[:3] == [100 - step, 100 - 2 * step, 100 - 3 * step]
    assert speeds[3] == speeds[4] < speeds[2]
