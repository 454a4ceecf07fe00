"""A tiny invented season in the official tables' shape."""

import json

LEVELS = "levels/activities/act9test"
ACTIVITY = "excel/activity_table.json"
ENEMIES = "levels/enemydata/enemy_database.json"
STAGE = f"{LEVELS}/level_act9test_m01.json"

_TILES = {
    "#": ("tile_forbidden", "HIGHLAND", "NONE", "FLY_ONLY"),
    "^": ("tile_wall", "HIGHLAND", "RANGED", "FLY_ONLY"),
    "=": ("tile_fence_bound", "LOWLAND", "ALL", "FLY_ONLY"),
    ".": ("tile_road", "LOWLAND", "ALL", "ALL"),
    "_": ("tile_road", "LOWLAND", "NONE", "ALL"),
    "m": ("tile_mire", "LOWLAND", "ALL", "ALL"),
    "S": ("tile_start", "LOWLAND", "NONE", "ALL"),
    "E": ("tile_end", "LOWLAND", "NONE", "ALL"),
    "?": ("tile_novelty", "LOWLAND", "ALL", "ALL"),
}
FIELD = ("####..m.._S", "####.^^=.##", "####.===?##", "##E......_S")  # rows 12 to 9


def position(row, col):
    return {"row": row, "col": col}


def stage(field=FIELD, devices=()):
    rows = ["#"] * 6 + list(field) + ["#"] * 6 + ["##E.......S.......E"] + ["#"] * 2
    keys = ("tileKey", "heightType", "buildableType", "passableMask")
    return {
        "mapData": {
            "map": [[list(_TILES).index(mark) for mark in row.ljust(21, "#")] for row in rows],
            "tiles": [dict(zip(keys, tile, strict=True)) for tile in _TILES.values()],
        },
        "predefines": {
            "tokenInsts": [
                {
                    "position": position(*tile),
                    "direction": "UP",
                    "hidden": hidden,
                    "inst": {"characterKey": key},
                }
                for key, tile, hidden in devices
            ]
        },
    }


def defined(**fields):
    return {key: {"m_defined": True, "m_value": value} for key, value in fields.items()}


def enemy(key, health, attack=0, blackboard=None, speed=1.0, **fields):
    data = {"lifePointReduce": {"m_defined": False, "m_value": 0}} | defined(name=key.title(), **fields)
    data |= {"attributes": defined(maxHp=health, atk=attack, moveSpeed=speed), "talentBlackboard": blackboard}
    harder = {"level": 1, "enemyData": {"attributes": defined(maxHp=health * 2)}}
    return {"Key": key, "Value": [harder, {"level": 0, "enemyData": data}]}


def level(*actions, start=(9, 10), end=(9, 2), checkpoints=None, references=()):
    route = {"startPosition": position(*start), "endPosition": position(*end), "checkpoints": checkpoints}
    rows = [
        {"actionType": "SPAWN", "key": key, "count": count, "preDelay": 2.0, "interval": 3.0, "routeIndex": 1}
        for key, count in actions
    ]
    return {
        "options": {"maxPlayTime": 50.0},
        "routes": [None, route],
        "waves": [{"fragments": [{"actions": rows}]}],
        "enemyDbRefs": list(references),
    }


def _entry(kind, special, first_half):
    return {
        "type": kind,
        "specialEnemyKey": special,
        "randomWeight": 10,
        "isInFirstHalf": first_half,
        "attachedNormalEnemyKeys": ["pup"],
        "attachedEliteEnemyKeys": [special],
    }


def _level_id(name):
    return f"Activities/ACT9TEST/level_act9test_{name}"


def _season():
    specials = {
        "ogre": "SPECIAL",
        "urn": "TIMES",
        "newt": "ELEMENT",
        "asp": "DOT",
        "shade": "INVISIBLE",
        "gem": "REFLECTION",
    }
    entries = {key: _entry(kind, key, True) for key, kind in specials.items()}
    entries |= {"late_ogre": _entry("SPECIAL", "ogre", False), "late_urn": _entry("TIMES", "urn", False)}
    battles = {str(round): [{"bossId": None, "levelId": _level_id("01")}] for round in (3, 2, 1)}
    battles["4"] = [{"bossId": "boss_1", "levelId": _level_id("king_S")}]
    battles["5"] = [{"bossId": "boss_2", "levelId": _level_id("queen")}]
    return {
        "modeDataDict": {
            "together": {"modeType": "MULTI", "modeDifficulty": "NORMAL", "inactiveEnemyKey": ["asp"]}
        },
        "stageDatasDict": {"act9test_m01": {"mode": ["together"], "weight": 50}},
        "battleDataDict": {"together": battles},
        "bossInfoDict": {
            "boss_1": {"weight": 5, "bloodPoint": 1000, "bloodPointNormal": 2000, "bloodPointHard": 3000},
            "boss_2": {"weight": 5, "bloodPoint": 9000, "isHidingBoss": True},
        },
        "specialEnemyInfoDict": entries,
        "specialEnemyRandomTypeDict": {"TIMES": {"count": 2}, "DOT": {"count": 2}},
        "constData": {
            "escapedBattleTemplateMapSinglePlayer": _level_id("unite"),
            "escapedBattleTemplateMapMultiPlayer": _level_id("unite"),
        },
    }


def _common():
    slots = ("Normal", "Elite", "Special", "Token")
    constants = {f"templateEnemy{slot}{fly}": f"any{slot}{fly}" for slot in slots for fly in ("", "Fly")}
    constants |= {
        "minReplacedEnemyCount": 1,
        "maxReplacedEnemyCount": 6,
        "maxLevelCnt": 5,
        "specialEnemyNum": 3,
    }
    constants |= {
        "enemyMaxHpFactor": 1,
        "enemyAtkFactor": 10,
        "enemyDefFactor": 3,
        "enemyMagicResistanceFactor": 3,
    }
    constants |= {"enemyTypeIdentifierToFillRandom": 1, "enemyDataLevelId": _level_id("enemy_data")}
    return {
        "constData": constants,
        "enemyTypeDatas": {
            kind: {"typeIdentifier": number, "involveRandom": number > 1}
            for number, kind in enumerate(("SPECIAL", "TIMES", "DOT"), 1)
        },
        "randomEnemyAttributeDict": {
            "urn": {"level": 0, "isFlyEnemy": False, "enemyBattleEffectivenessFactor": 0.5},
            "gem": {"level": 1},
        },
        "bossInfoDict": {"boss_1": {"enemyId": "king"}, "boss_2": {"enemyId": "queen"}},
    }


def tables():
    """By file name, for a test to edit before it writes them."""
    split = [
        {"key": "DeadSpawn.enemy_key", "value": 0, "valueStr": "chip"},
        {"key": "DeadSpawn.cnt", "value": 3},
    ]
    boss_field = {"start": (2, 10), "end": (2, 2)}
    wait = [{"type": "WAIT_FOR_SECONDS", "time": 999.0, "position": position(77, -3)}]
    patrol = [{"type": "PATROL_MOVE", "position": position(2, column)} for column in (4, 8)]
    stronger = {"id": "ogre", "overwrittenData": {"attributes": defined(atk=900)}}
    return {
        ACTIVITY: {
            "basicInfo": {},
            "activity": {"AUTOCHESS_SEASON": {"act10test": _season(), "act9test": {}}, "OTHER": [1]},
            "autoChessData": _common(),
        },
        ENEMIES: {
            "enemies": [
                enemy("anyNormal", 1000),
                enemy("anySpecial", 6000),
                enemy("pup", 500, 50),
                enemy("ogre", 2000, 100, levelType="ELITE"),
                enemy("urn", 1500, blackboard=split),
                enemy("chip", 4),
                enemy(
                    "newt",
                    6000,
                    100,
                    {"EpDamage.attack@ep_damage_ratio": 0.4},
                    description="Deals Burn damage",
                ),
                enemy("asp", 900, 10, applyWay="RANGED", rangeRadius=2.5),
                enemy("shade", 3000, blackboard={"Vanish.trick": 1}),
                enemy("gem", 1500),
                enemy("king", 9000, 100, {"rage.hp_ratio": 0.3}, levelType="BOSS"),
                enemy("fist", 9000, levelType="ELITE", lifePointReduce=0),
                enemy("queen", 9000, 100, levelType="BOSS"),
                {"Key": "unrelated", "Value": "of any shape"},
            ]
        },
        STAGE: stage(
            devices=[
                ("trap_1_accrate", (9, 6), False),
                ("trap_2_achplat", (12, 5), True),
                ("trap_3_odd", (9, 3), False),
            ]
        ),
        f"{LEVELS}/level_act9test_01.json": level(("anyNormal", 2), ("anySpecial", 1), ("pup", 1)),
        f"{LEVELS}/level_act9test_king_s.json": level(
            ("king", 1), ("fist", 1), checkpoints=wait, **boss_field
        ),
        f"{LEVELS}/level_act9test_queen.json": level(
            ("queen", 1), ("pup", 2), checkpoints=patrol, references=[{"id": "pup", "level": 1}], **boss_field
        ),
        f"{LEVELS}/level_act9test_unite.json": level(("anyNormal", 5), ("anyNormalFly", 5), ("anyToken", 5)),
        f"{LEVELS}/level_act9test_enemy_data.json": {"enemyDbRefs": [stronger]},
    }


def write(folder, files):
    for name, table in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(table))
    return folder
