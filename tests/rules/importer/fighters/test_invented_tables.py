"""Characters of our own, in the tables' shape, for which there are no recipes but the shared ones."""

import copy
from random import Random

import pytest

from rules.importer import ImportFailedError, import_pack
from rules.importer.fighters import import_fighters
from rules.importer.source import Source
from rules.pack.fighters import fighter_kit
from sim.kits import SkillKind
from tests.rules.importer.season import ACTIVITY, tables, write
from tests.rules.mutations import damage

CHARACTERS, SKILLS, MODULES = (f"excel/{name}_table.json" for name in ("character", "skill", "battle_equip"))


def board(**numbers):
    return [{"key": key, "value": value, "valueStr": None} for key, value in numbers.items()]


def variant(phase, rank=0, **fields):
    return {
        "unlockCondition": {"phase": f"PHASE_{phase}", "level": 1},
        "requiredPotentialRank": rank,
    } | fields


def character(**fields):
    def phase(low, high):
        frames = [
            {"level": level, "data": {"maxHp": health, "atk": health / 10, "blockCnt": 1}}
            for level, health in ((1, low), (11, high))
        ]
        return {"rangeId": "r", "attributesKeyFrames": frames}

    talents = [
        variant(1, name="Keen", description="Sharper", blackboard=board(atk=0.1)),
        variant(1, 3, name="Keen", description="Sharper still", blackboard=board(atk=0.2)),
    ]
    bonus = {"attributes": {"attributeModifiers": [{"attributeType": "ATK", "value": 7}]}}
    return {
        "name": "Tester",
        "description": "Hits <@x.kw>fliers</> first",
        "position": "RANGED",
        "profession": "SNIPER",
        "subProfessionId": "fastshot",
        "rarity": "TIER_6",
        "nationId": "north",
        "phases": [phase(100, 200), phase(1000, 2000), phase(3000, 5000)],
        "skills": [
            {"skillId": "skcom_atk_up[1]"},
            {"skillId": "new"},
            {"skillId": "late", "unlockCond": {"phase": "PHASE_2"}},
        ],
        "talents": [{"candidates": talents}],
        "potentialRanks": [{"description": "More attack", "buff": bonus}, *[{"description": "Nothing"}] * 4],
    } | fields


def skill(**numbers):
    points = {"spType": "INCREASE_WITH_TIME", "initSp": 2}
    return {
        "levels": [
            {
                "name": "Up",
                "description": "ATK +{atk:0%}",
                "duration": 5,
                "spData": points | {"spCost": 20 - level},
                "blackboard": board(atk=level / 10, **numbers),
            }
            for level in range(1, 8)
        ]
    }


def files():
    def form(phase, level, skill_level, module):
        status = {
            "evolvePhase": f"PHASE_{phase}",
            "charLevel": level,
            "skillLevel": skill_level,
            "equipLevel": module,
        }
        return {"status": status, "bondIds": ["northShip"], "upgradeNum": 3}

    found = tables()
    season = max(found[ACTIVITY]["activity"]["AUTOCHESS_SEASON"].values(), key=len)
    sold = {"chessLevel": 1, "defaultSkillIndex": 1, "defaultUniEquipId": "mod", "backupCharId": "spare"}
    season |= {
        "charChessDataDict": {
            f"{key}_{end}": each
            for key in ("one", "lost", "slot")
            for end, each in (("a", form(1, 6, 4, 0)), ("b", form(2, 2, 7, 1)))
        },
        "charShopChessDatas": {
            "one_a": sold | {"goldenChessId": "one_b", "charId": "tester"},
            "lost_a": sold | {"goldenChessId": "lost_b", "charId": "absent"},
            "slot_a": {"goldenChessId": "slot_b", "chessLevel": 5, "chessType": "DIY"},
        },
        "diyChessDict": {"slot_a": "TIER_6"},
        "bondInfoDict": {"northShip": {}},
    }
    return found | {
        CHARACTERS: {
            "tester": character(),
            "spare": character(isNotObtainable=True),
            "guest": character(),
            "minor": character(rarity="TIER_3"),
            "odd": {"phases": 3},
        },
        SKILLS: {"skcom_atk_up[1]": skill(), "new": skill(mystery=4), "late": skill()},
        "excel/range_table.json": {"r": {"grids": [{"row": 0, "col": 0}, {"row": 1, "col": 1}]}},
        "excel/uniequip_table.json": {
            "equipDict": {"mod": {"uniEquipName": "Sight"}},
            "charEquip": {"tester": ["mod"]},
        },
        MODULES: {"mod": {"phases": [{"attributeBlackboard": board(max_hp=50)}]}},
    }


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return Source(write(tmp_path_factory.mktemp("tables"), files()))


@pytest.fixture(scope="module")
def fighters(source):
    return import_fighters(source)


def test_each_form_has_its_own_level_skill_level_and_module(fighters):
    operator = fighters.operators["one_a"]
    normal, elite = (
        fighter_kit(operator, False, 0, None, 1),
        fighter_kit(operator, True, 0, operator.modules[0], 6),
    )
    assert (normal.stats.health, normal.stats.attack, normal.skill.cost) == (1500, 150, 16)
    assert (elite.stats.health, elite.stats.attack, elite.skill.cost) == (3200 + 50, 320 + 7, 13)
    assert (normal.attack.range, normal.attack.prefer, normal.skill.kind) == (
        (".#", "@."),
        "flying",
        SkillKind.TIMED,
    )
    assert [
        each.text for each in (operator.skills[0], operator.elite_form.skills[0], operator.talents[0])
    ] == ["ATK +40%", "ATK +70%", "Hits **fliers** first"]


def test_a_talent_follows_potential(fighters):
    amounts = [
        fighter_kit(fighters.operators["one_a"], False, 0, None, potential).abilities[0].amount
        for potential in (1, 3, 4, 6)
    ]
    assert amounts == [10, 10, 20, 20]


def test_the_default_skill_comes_first_and_one_that_a_form_lacks_is_not_offered(fighters):
    skills = fighters.operators["one_a"].skills
    assert [[row.label for row in each.abilities] for each in skills] == [["new"], ["skcom_atk_up[1]"]]


def test_what_has_no_recipe_plays_its_common_keys_and_says_so(source, fighters):
    operator = fighters.operators["one_a"]
    assert [bool(each.differs) for each in (operator, *operator.skills, *operator.modules)] == [
        True,
        True,
        False,
        True,
    ]
    assert set(source.coverage.inexact()["skills"]) == {"new"}
    assert [source.coverage.shares()[kind].approximate for kind in ("operators", "candidates")] == [2, 1]
    assert "absent" in source.notes["operators and stand-ins that the tables lack, left out"]


def test_stand_ins_and_candidates(fighters):
    stand_in = fighters.stand_ins[fighters.operators["one_a"].stand_in]
    assert (len(stand_in.skills), stand_in.potentials, stand_in.talents[-1].text) == (1, (), "Sharper")
    assert {key: (each.prototype, each.bonds) for key, each in fighters.candidates.items()} == {
        "spare": (True, ("northShip",)),
        "guest": (False, ("northShip",)),
    }
    assert fighters.custom_slots["slot_a"].tier == 5


def test_tables_without_the_characters_import_as_before_and_say_so(tmp_path):
    lacking = {name: table for name, table in files().items() if name != CHARACTERS}
    report = import_pack(write(tmp_path / "tables", lacking), tmp_path / "pack")
    assert (report.absent_tables, report.bundled["operators"] > 0, report.coverage["operators"].total) == (
        [CHARACTERS],
        True,
        0,
    )


def test_a_malformed_record_is_named(tmp_path):
    broken = files()
    broken[SKILLS]["new"]["levels"][0]["spData"] = []
    with pytest.raises(ImportFailedError, match=r"skill_table\.json, new: is malformed.*spData"):
        import_fighters(Source(write(tmp_path, broken)))


@pytest.mark.parametrize("seed", range(40))
def test_damaged_tables_import_or_are_refused_by_name(tmp_path, seed):
    rng, damaged = Random(seed), copy.deepcopy(files())
    damage(damaged[rng.choice([CHARACTERS, CHARACTERS, SKILLS, MODULES])], rng)
    try:
        assert import_fighters(Source(write(tmp_path, damaged))).operators
    except ImportFailedError as error:
        assert ".json" in str(error)
