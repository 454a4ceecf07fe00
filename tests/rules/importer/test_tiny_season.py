import os
from codecs import BOM_UTF8
from random import Random

import pytest

from rules.importer import ImportFailedError, import_pack
from rules.loading.load import load_pack, pack_bytes
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty, EnemyType
from rules.rng import seed_from_number
from rules.simulate import Table, bot_setup
from rules.waves.lanes import stage_lanes
from rules.waves.rounds import entry_totals
from sim.battle import run
from sim.kits import Rank
from sim.start import starting_record
from tests.rules.importer.season import (
    ACTIVITY,
    ENEMIES,
    FIELD,
    LEVELS,
    STAGE,
    enemy,
    position,
    stage,
    tables,
    write,
)
from tests.rules.mutations import damage

FUZZ_ROUNDS = int(os.environ.get("REFEREE_FUZZ_ROUNDS", "20"))


def imported(folder, files):
    report = import_pack(write(folder / "tables", files), folder / "pack")
    return load_pack(folder / "pack"), report


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    return imported(tmp_path_factory.mktemp("tiny"), tables())


@pytest.fixture
def pack(outcome):
    return outcome[0]


def test_counts_follow_the_tables_own_constants(pack):
    # Each round: 2,000 of pups worth 1,000 each, one named pup, and 6,000 of the special enemy.
    totals = entry_totals(pack, "solo-HARD")
    assert totals["ogre"] == {1: 5, 2: 5}  # 3,000 each: the season's override does not count
    assert totals["late_urn"] == {3: 5}  # 1,500 at half effectiveness
    assert totals["gem"][1] == 5  # 3,000 at its listed level
    assert totals["asp"][1] == 9  # 1,000 each, and these tables allow six


def test_tiles_and_devices(pack):
    drawn = pack.stages["act9test_m01"]
    assert tuple(row[:11] for row in drawn.tiles[6:10]) == tuple(row.replace("?", ".") for row in FIELD)
    assert [(one.kind, one.tile, one.hidden) for one in drawn.devices] == [
        ("crate", (9, 6), False),
        ("platform", (12, 5), True),
    ]


def test_lanes_go_round_the_crate_and_through_the_hidden_platform(pack):
    assert stage_lanes(pack, pack.stages["act9test_m01"]) == {
        "upper": ((12, 10), (12, 4), (9, 4), (9, 2)),
        "lower": ((9, 10), (9, 8), (12, 8), (12, 4), (9, 4), (9, 2)),
    }


def test_gates_and_goal_are_read_from_the_tiles(tmp_path):
    files = tables()
    files[STAGE] = stage(("#E........S", "##.########", "##.########", "##........S"))
    pack, _ = imported(tmp_path, files)
    assert stage_lanes(pack, pack.stages["act9test_m01"])["upper"] == ((12, 10), (12, 1))


def test_an_enemy_with_no_recipe_does_what_its_keys_and_its_type_say(pack):
    def does(key, *fields):
        return [tuple(getattr(ability, field) for field in fields) for ability in pack.enemies[key].abilities]

    assert does("urn", "on", "kit", "amount") == [("death", "chip", 3)]
    assert (pack.enemies["chip"].hits_to_kill, does("chip")) == (4, [])
    assert does("newt", "on", "element", "amount") == [("hit", "burn", 40)]
    assert does("asp", "on", "status") == [("hit", "poison")]
    assert does("shade", "on", "status") == [("passive", "stealth")]
    assert does("gem", "stat", "amount", "silenceable") == [("resist", 70, True)]
    assert does("pup") == []
    assert (pack.enemies["asp"].attack.ranged, pack.enemies["asp"].attack.radius) == (True, 2.5)


def test_levels_overrides_and_undefined_fields(pack):
    ogre = pack.enemies["ogre"]
    assert (ogre.stats.health, ogre.stats.attack, ogre.life_cost, ogre.rank) == (2000, 900, 1, Rank.ELITE)
    escort = pack.templates["act9test_queen"].actions[1].enemy
    assert (pack.enemies["pup"].stats.health, pack.enemies[escort].stats.health) == (500, 1000)


def test_leaders(pack):
    king, queen, fist = (pack.enemies[key] for key in ("king", "queen", "fist"))
    assert (king.rank, king.huge, king.stats.move_speed) == (Rank.LEADER, True, 0)
    assert (queen.rank, queen.huge, queen.stats.move_speed) == (Rank.LEADER, False, 1)
    assert (fist.rank, fist.counted, fist.stats.move_speed) == (Rank.PART, False, 0)
    assert king.abilities == ()
    assert pack.leaders["boss_1"].differs == king.differs != ()
    assert pack.leaders["boss_1"].pool == dict(zip(Difficulty, (1000, 2000, 3000, 3000), strict=True))
    assert pack.leaders["boss_2"].hidden


def test_the_bundled_players_side_completes_it(pack):
    bundled = load_pack()
    assert (pack.operators, pack.items, pack.bonds) == (bundled.operators, bundled.items, bundled.bonds)
    assert {card.bounty.enemy for card in pack.cards.values() if card.bounty} <= set(pack.enemies)
    assert "mudling" not in pack.enemies
    assert pack.mode_waves["coop-ABYSS"].scaling == bundled.mode_waves["coop-ABYSS"].scaling
    assert pack.mode_waves["coop-ABYSS"].combat_seconds == (50, 50, 50)


def test_the_report_names_the_latest_season_and_what_was_left_out(outcome):
    pack, report = outcome
    assert (report.season, report.imported["stages"], report.imported["waveEntries"]) == ("act10test", 1, 8)
    assert {"trap_3_odd", "tile_novelty", "DOT", "solo-FUNNY"} <= {
        subject for subjects in report.not_modelled.values() for subject in subjects
    }
    assert pack.waves.schedule.rounds == {EnemyType.TIMES: 2}


def test_other_mirrors_spellings_give_the_same_pack(pack, tmp_path):
    files = tables()
    files[ENEMIES] = {enemy["Key"]: enemy["Value"] for enemy in files[ENEMIES]["enemies"]}
    folder = write(
        tmp_path / "tables",
        {name.replace("act9test/level", "ACT9TEST/Level"): table for name, table in files.items()},
    )
    (folder / ACTIVITY).write_bytes(BOM_UTF8 + (folder / ACTIVITY).read_bytes())
    import_pack(folder, tmp_path / "pack")
    assert pack_bytes(load_pack(tmp_path / "pack")) == pack_bytes(pack)


def test_a_stage_with_no_way_through_is_kept_out_of_the_modes(tmp_path):
    files = tables()
    files[f"{LEVELS}/level_act9test_m02.json"] = stage(devices=[("trap_4_mound", (9, 3), False)])
    files[ACTIVITY]["activity"]["AUTOCHESS_SEASON"]["act10test"]["stageDatasDict"]["act9test_m02"] = {
        "mode": ["together"],
        "weight": 50,
    }
    pack, report = imported(tmp_path, files)
    assert pack.mode_waves["coop-NORMAL"].stages == ("act9test_m01",)
    assert "act9test_m02 (walkers" in report.not_modelled["stages kept out of every mode"][0]


@pytest.mark.parametrize("name", tables())
@pytest.mark.parametrize(
    ("content", "cause"), [(None, "is missing"), (b'{"cut', "is malformed"), (b"[]", "is malformed")]
)
def test_a_missing_or_malformed_table_is_named_and_nothing_is_written(tmp_path, name, content, cause):
    path = write(tmp_path / "tables", tables()) / name
    path.unlink()
    if content:
        path.write_bytes(content)
    with pytest.raises(ImportFailedError, match=f"{name}: {cause}"):
        import_pack(tmp_path / "tables", tmp_path / "pack")
    assert not (tmp_path / "pack").exists()


def test_a_missing_enemy_key_or_season_is_named(tmp_path):
    files = tables()
    with pytest.raises(ImportFailedError, match="has no season 'act1'; it has act10test, act9test"):
        import_pack(write(tmp_path, files), tmp_path / "pack", "act1")
    with pytest.raises(ImportFailedError, match=r"season act9test: is malformed: .* `modeDataDict`"):
        import_pack(tmp_path, tmp_path / "pack", "act9test")
    del files[ENEMIES]["enemies"][2]
    with pytest.raises(ImportFailedError, match=r"enemy_database\.json: has no enemy 'pup'"):
        imported(tmp_path, files)


def test_importing_again_replaces_its_own_files_and_spares_others(tmp_path):
    files = tables()
    imported(tmp_path, files)
    (tmp_path / "pack/notes.txt").write_text("mine")
    files[ACTIVITY]["autoChessData"]["constData"]["maxReplacedEnemyCount"] = 4
    assert imported(tmp_path, files)[0].waves.counts.most == 4
    assert (tmp_path / "pack/notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["match.toml", "pyproject.toml"])
def test_an_edited_or_foreign_pack_file_stops_the_import(tmp_path, name):
    imported(tmp_path, tables())
    (tmp_path / "pack" / name).write_text("# mine")
    with pytest.raises(ImportFailedError, match=f"holds {name}"):
        imported(tmp_path, tables())
    assert (tmp_path / "pack" / name).read_text() == "# mine"


def test_damaged_tables_give_a_pack_or_an_error_and_never_a_traceback(tmp_path):
    random, refused = Random(2), 0
    for _ in range(FUZZ_ROUNDS):
        files = tables()
        damage(files[random.choice([ACTIVITY, ENEMIES, *files])], random)
        try:
            import_pack(write(tmp_path / "tables", files), tmp_path / "pack")
        except ImportFailedError:
            refused += 1
    assert 0 < refused < FUZZ_ROUNDS


def _with_enemy(files, record):
    listed = files[ENEMIES]["enemies"]
    listed[:] = [record if each["Key"] == record["Key"] else each for each in listed]


@pytest.mark.parametrize("way", ["MELEE", "RANGED"])
@pytest.mark.parametrize("text", ["造成<@eb.key>法术</>伤害", "Deals <@ba.kw>Arts</> damage"])
def test_arts_damage_is_found_behind_markup_and_in_melee(tmp_path, way, text):
    files = tables()
    _with_enemy(files, enemy("pup", 500, 50, description=text, applyWay=way))
    pup = imported(tmp_path, files)[0].enemies["pup"]
    assert (pup.attack.damage, "<" in pup.text, "**" in pup.text) == ("arts", False, True)


def test_an_escort_gets_nothing_from_the_type_that_it_escorts(tmp_path):
    files = tables()
    files[ENEMIES]["enemies"].append(enemy("page", 500, 50))
    season = files[ACTIVITY]["activity"]["AUTOCHESS_SEASON"]["act10test"]
    season["specialEnemyInfoDict"]["newt"]["attachedNormalEnemyKeys"] = ["page"]
    season["enemyInfoDict"] = {"ELEMENT": ["page"]}
    assert imported(tmp_path, files)[0].enemies["page"].abilities == ()


def test_an_enemy_that_splits_into_itself_loses_only_that(tmp_path):
    files = tables()
    _with_enemy(files, enemy("chip", 4, blackboard={"DeadSpawn.enemy_key": "urn"}))
    chip = imported(tmp_path, files)[0].enemies["chip"]
    assert chip.abilities == ()
    assert "the tables lack urn" in chip.differs[-1]


def test_a_recipe_takes_its_numbers_from_the_tables(tmp_path):
    files = tables()
    stun = {"prefabKey": "stuncombat", "cooldown": 1, "spCost": 5, "blackboard": {"stun": 2.5, "novel": 3}}
    hammer = enemy("enemy_1045_hammer", 900, 10)
    hammer["Value"][1]["enemyData"] |= {
        "skills": [stun],
        "spData": {"spType": "INCREASE_WHEN_ATTACK", "initSp": 1},
    }
    files[ENEMIES]["enemies"].append(hammer)
    bounty = {"blackboard": [{"key": "enemy_id", "valueStr": "enemy_1045_hammer"}]}
    files[ACTIVITY]["activity"]["AUTOCHESS_SEASON"]["act10test"]["effectBuffInfoDataDict"] = {
        "wanted": [bounty]
    }
    pack, report = imported(tmp_path, files)
    skill = pack.enemies["enemy_1045_hammer"].skill
    assert (skill.charging, skill.cost, skill.initial, skill.abilities[0].seconds) == ("attack", 5, 1, 2.5)
    assert "s.stuncombat.novel" in report.inexact["enemies"]["enemy_1045_hammer"][0]


def test_routes_keep_their_offsets_scatter_and_motion(tmp_path):
    files = tables()
    step = {"type": "MOVE", "position": position(9, 8), "reachOffset": {"x": -0.5, "y": 0.25}}
    files[f"{LEVELS}/level_act9test_01.json"]["routes"][1] |= {
        "checkpoints": [step],
        "spawnRandomRange": {"x": 0.3, "y": 0.3},
        "motionMode": "WALK",
    }
    route = imported(tmp_path, files)[0].routes["act9test_01_0"]
    assert (route.steps[0].offset, route.scatter, route.on_foot) == ((0.25, -0.49), 0.3, True)


def test_a_stage_has_the_tables_name_or_a_number(pack, tmp_path):
    named = {"stages": {"act9test_m01": {"name": "Ford", "description": "<@lv.item>Wet</>"}, "other": 5}}
    ford = imported(tmp_path, tables() | {"excel/stage_table.json": named})[0].stages["act9test_m01"]
    assert (ford.name, ford.text, pack.stages["act9test_m01"].name) == ("Ford", "**Wet**", "Battlefield 1")


def test_a_turret_fights_for_the_board_that_it_stands_by(tmp_path, kernel):
    files = tables()
    files[STAGE] = stage(devices=[("trap_9_aclasert", tile, False) for tile in ((10, 9), (10, 17), (1, 9))])
    pack, _ = imported(tmp_path, files)
    table = Table(pack, bot_setup(GameMode.SOLO, Difficulty.HARD, 1), seed_from_number(1), kernel.engine)
    spec = next(table.match.battles.fields[0].spec for _ in table.steps() if table.match.battles)
    *_, turret = spec.players[0].units
    assert [unit.tile for unit in spec.players[0].units if unit.key == turret.key] == [(10, 9)]
    assert run(kernel.engine, starting_record(spec)).result.players[0].units[-1].damage > 0
