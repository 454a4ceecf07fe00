import os
import re
from functools import cache
from pathlib import Path
from random import Random

import pytest
import tomli_w

from rules.loading.check import checked_pack
from rules.loading.files import parse, read_folder
from rules.loading.load import PackError, bundled_folder
from tests.rules.mutations import damage

FUZZ_ROUNDS = int(os.environ.get("REFEREE_FUZZ_ROUNDS", "20"))
ENEMY = '[enemies.imp]\nname = "Imp"\nstats = { health = 5 }\n'
BAND = '[bands.odd]\nname = "Odd"\ntext = ""\nlife = 20\n'
WALL = "#" * 21
STRONGER = '{ effect = "modify", stat = "attack", amount = 1 }'


def granting(abilities, fields=""):
    return BAND + f"grants = [{{ {fields} abilities = [{abilities}] }}]"


@cache
def bundled():
    return read_folder(bundled_folder())


def errors(files):
    try:
        checked_pack(bundled() | files)
    except PackError as error:
        return [str(problem) for problem in error.problems]
    return []


def edited(name, *swaps):
    text = bundled()[name].decode()
    for pattern, replacement in swaps:
        text, count = re.subn(pattern, replacement, text, count=1)
        assert count, pattern
    return {name: text.encode()}


def test_every_error_of_every_file_comes_at_once_with_file_key_and_cause():
    files = {
        "a.toml": b'[enemies.imp]\nnmae = "Imp"\nrank = "huge"\nstats = { health = "5", attack = nan }\n',
        "b.toml": b'[templates.odd]\nactions = [{ enemy = "imp", route = "lowr" }, { route = "lower" }]',
        "c.toml": b"[enemys]",
    }
    assert errors(files) == [
        "a.toml: enemies.imp.nmae: is not a known key; did you mean 'name'?",
        "a.toml: enemies.imp.rank: 'huge' is not one of normal, elite, leader, part",
        "a.toml: enemies.imp.stats.health: expected int, got str",
        "a.toml: enemies.imp.stats.attack: must be a number from -1,000,000,000 to 1,000,000,000",
        "a.toml: enemies.imp.name: is missing",
        "b.toml: templates.odd.actions[0].route: 'lowr' is not in routes; did you mean 'lower'?",
        "b.toml: templates.odd.actions[1]: needs either a slot or an enemy",
        "c.toml: enemys: is not a known table; did you mean 'enemies'?",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("name = 'Again'", "name: is already defined in match.toml"),
        (ENEMY.replace("imp", "raider"), "enemies.raider: is already defined in world/enemies/special.toml"),
        (
            "[enemies\n",
            "is not valid TOML: Expected ']' at the end of a table declaration (at line 1, column 9)",
        ),
        (ENEMY.replace("5", "0"), "enemies.imp.stats: health must be from 1 to"),
        (ENEMY.replace("5", "5, interval = 0"), "enemies.imp.stats: interval must be from 0.001"),
        (
            f'[stages.odd]\nname = ""\ntiles = {[WALL] * 5 + ["^" * 21] + [WALL] * 13}',
            "tiles[5]: has tiles for operators on row 13, outside the fields",
        ),
        (ENEMY + "effectiveness = 0", "enemies.imp.effectiveness: expected float >= 0.001"),
        (ENEMY + f'text = "{"x" * 2001}"', "enemies.imp.text: is longer than 2000 characters"),
        (ENEMY + 'abilities = [{ effect = "modify", amount = 5 }]', "abilities[0]: effect modify needs stat"),
        (
            ENEMY + 'abilities = [{ on = "death", effect = "summon", amount = 1, kit = "egg" }]',
            "'egg' is not in enemies",
        ),
        (
            ENEMY + 'abilities = [{ on = "death", effect = "summon", amount = 1, kit = "imp" }]',
            "summon the enemy itself",
        ),
        (
            ENEMY + 'abilities = [{ on = "hit", effect = "cleanse", tag = "meele" }]',
            "tag 'meele'; did you mean 'melee'?",
        ),
        (ENEMY.replace("imp", '"\\u001b[2J"') + "odd = 1", "enemies.\\x1b[2J.odd: is not a known key"),
        (
            BAND + 'effects = [{ key = "no_such_thing" }]',
            "effects[0].key: 'no_such_thing' is not a registered effect",
        ),
        (
            BAND + 'effects = [{ key = "deploy_cap", on = ["gain"], params = { by = "x" } }]',
            "params.by: expected int",
        ),
        (BAND + 'effects = [{ key = "deploy_cap", params = { by = 1 } }]', "'deploy_cap' needs `on`"),
        (BAND + 'effects = [{ key = "private_choice", on = ["gain"], params = { deck = "lost" } }]', "lost"),
        (BAND + 'bonds = ["ironclad", "tinclad"]', "bands.odd.bonds[1]: 'tinclad' is not in bonds"),
        (BAND.replace("20", "0"), "bands.odd.life: is 0, but must be at least 1"),
        (
            '[items.odd]\nname = ""\ntext = ""\ntier = 7\nprice = 1',
            "items.odd.tier: is 7, but must be from 1 to 6",
        ),
        (
            '[bonds.odd]\nname = ""\ntext = ""\nthresholds = [3, 2]',
            "bonds.odd.thresholds: needs rising numbers",
        ),
        ('[bonds.odd]\nname = ""\ntext = ""\nthresholds = [1]\nharmony = -9', "harmony: is -9, but must be"),
        ('[cards.odd]\nname = ""\ntext = ""\nfamily = "bounty"', "cards.odd.bounty: is missing"),
        ("[routes.odd]\nstart = [19, 0]\nend = [9, 2]", "routes.odd.start: [19, 0] is off the map"),
        (
            "[routes.odd]\nstart = [9, 10]\nend = [9, 2]\nsteps = [{}]",
            "steps[0]: a step of kind move needs a tile",
        ),
        (f'[stages.odd]\nname = ""\ntiles = {[WALL] * 18}', "stages.odd.tiles: has 18 rows, not 19"),
        (
            f'[stages.odd]\nname = ""\ntiles = {[WALL] * 18 + ["?" * 21]}',
            "tiles[18]: '?' is not one of the tiles",
        ),
        (
            "[templates.odd]\nactions = [" + '{ enemy = "mite", count = 90, route = "lower" },' * 9 + "]",
            "810 enemies; the limit is",
        ),
        (ENEMY + "attack = { ranged = true }", "enemies.imp.attack: a ranged enemy needs a radius"),
        (
            '[summons.odd]\nname = ""\nstats = { health = 5 }\nattack = { range = ["@xx"] }',
            "summons.odd.attack: range has 'x'",
        ),
        (
            granting('{ on = "death", effect = "summon", amount = 1, kit = "mite" }', 'to = "enemies",'),
            "abilities[0].kit: a grant to enemies cannot summon",
        ),
        (granting(STRONGER, 'to = "members",'), "grants[0].to: only a bond has members"),
        (granting(STRONGER, "tier = 2, untilTier = 1,"), "grants[0].untilTier: is 1, below"),
        (
            granting('{ effect = "modify", stat = "attack", perLayer = 1, bond = "own" }'),
            "abilities[0].bond: 'own' can only gain layers",
        ),
        (
            BAND + 'effects = [{ key = "battle_bonus", params.ability = '
            '{ on = "kill", effect = "summon", kit = "ghost" } }]',
            "there is no summon 'ghost'",
        ),
    ],
)
def test_one_error_in_an_added_file(text, expected):
    (error,) = errors({"z.toml": text.encode()})
    assert error.startswith("z.toml: ")
    assert expected in error


@pytest.mark.parametrize(
    ("name", "pattern", "replacement", "expected"),
    [
        ("match.toml", r"refreshPrice = \d+", "refreshPrice = -1", "match.economy.refreshPrice: is -1"),
        ("match.toml", r"\[12, 10\]", "[13, 10]", "within the field's rows 9 to 12"),
        ("match.toml", r"mergeCount = 3", "mergeCount = 999", "mergeCount: is 999, but must be from 2 to 50"),
        ("match.toml", r"soloPoolPercent = \d+", "soloPoolPercent = 5000", "must be from 1 to 1000"),
        (
            "match.toml",
            r"bossRowShift = -7",
            "bossRowShift = -12",
            "bossRowShift: is -12, but must be from -8 to -7",
        ),
        ("world/waves.toml", r"length = 15", "length = 8", "the drawn types can take 9 rounds, of 8"),
        ("world/modes.toml", r'"round_13",', '"round_13",' * 3, "rounds, but the schedule has 15"),
        ("world/waves.toml", r"\nelite = .*", "", "waves.counts.slots.elite: is missing"),
        ("world/modes.toml", r"combatSeconds = \[45, ", "combatSeconds = [", "has 7 limits for 8 templates"),
        (
            "world/modes.toml",
            r'"duelist"',
            '"kiln_golem", "tide_priest"',
            "no ELEMENT wave entry to draw in the first",
        ),
        ("world/modes.toml", r"(?s)\[modeWaves.coop-ABYSS.*", "", "modeWaves.coop-ABYSS: is missing"),
        ("world/entries.toml", r'special = "lancer"', 'special = "bellows"', "'bellows' is a part"),
        (
            "world/leaders/storm_spire.toml",
            r", ABYSS = [\d_]+",
            "",
            "leaders.storm_spire.pool.ABYSS: is missing",
        ),
        ("world/leaders/storm_spire.toml", r'"storm_spire_pair"', '"round_1"', "'round_1' spawns no leader"),
        (
            "world/stages/gatehouse.toml",
            r'"##E\.',
            '"##E#',
            "route 'lower' have no way from [9, 10] to [9, 2]",
        ),
        ("world/stages/gatehouse.toml", r'"##E', '"##_', "need a gate (S) and a goal (E)"),
    ],
)
def test_an_edit_that_breaks_the_game(name, pattern, replacement, expected):
    found = errors(edited(name, (pattern, replacement)))
    assert any(error.startswith(f"{name}: ") and expected in error for error in found), found


def test_an_unreadable_file_is_one_error_and_hides_no_other():
    files = {
        "world/enemies/special.toml": "name = 'é'".encode("utf-16"),
        "z.toml": (ENEMY + "odd = 1").encode(),
    }
    assert errors(files) == [
        "world/enemies/special.toml: is not UTF-8 text (at byte 0); save it as UTF-8",
        "z.toml: enemies.imp.odd: is not a known key",
    ]


def test_a_broken_entry_is_not_reported_again_by_those_that_name_it():
    files = edited("bonds.toml", (r"\[bonds.ironclad\]", "[bonds.ironclad]\nodd = 1"))
    assert errors(files) == ["bonds.toml: bonds.ironclad.odd: is not a known key"]


def test_a_table_past_its_limit_is_refused_unread():
    text = "".join(f"[routes.r{number}]\n" for number in range(2001))
    assert errors({"z.toml": text.encode()}) == ["world/routes.toml: routes: has more than 2000 entries"]


def test_missing_tables_are_each_named():
    with pytest.raises(PackError, match=r"(?s)battle: is missing.*operators: is missing"):
        checked_pack({"a.toml": b"name = 'Empty'"})


def test_damaged_files_give_errors_and_never_a_traceback():
    random, refused = Random(1), 0
    for _ in range(FUZZ_ROUNDS):
        trees = {name: parse(bundled()[name]) for name in random.sample(sorted(bundled()), 6)}
        for tree in trees.values():
            damage(tree, random)
        refused += bool(errors({name: tomli_w.dumps(tree).encode() for name, tree in trees.items()}))
    assert refused > FUZZ_ROUNDS // 2


def test_the_manuals_examples_are_sound():
    manual = (Path(__file__).parents[3] / "docs/packs.md").read_text(encoding="utf-8")
    examples = re.findall(r"(?s)```toml\n(.*?)```", manual)
    assert examples
    assert errors({f"example{number}.toml": text.encode() for number, text in enumerate(examples)}) == []


@pytest.mark.parametrize(
    ("receiver", "count", "holder"),
    [("operators", 50, "operators."), ("enemies", 32, "enemies."), ("summons", 63, "summons.")],
)
def test_passives_are_counted_with_all_that_others_give_the_holder(receiver, count, holder):
    (error,) = errors({"z.toml": granting(f"{STRONGER}," * count, f'to = "{receiver}",').encode()})
    assert holder in error
    assert error.endswith("passive abilities; the limit is 62")


def test_more_tags_than_a_battle_can_tell_apart():
    tags = [f"tag{number}" for number in range(63)]
    rows = ",".join(f'{{ on = "hit", effect = "cleanse", tag = "{tag}" }}' for tag in tags)
    (error,) = errors({"z.toml": f"{ENEMY}tags = {tags}\nabilities = [{rows}]".encode()})
    assert "only 62 different tags" in error


def test_more_route_steps_than_a_battle_holds():
    routes = {
        f"odd{number}": {
            "start": [9, 10],
            "end": [9, 2],
            "steps": [{"kind": "wait", "seconds": number}] * 100,
        }
        for number in range(41)
    }
    actions = [{"slot": "flying_normal", "route": route} for route in routes]
    text = tomli_w.dumps({"routes": routes, "templates": {"odd": {"actions": actions}}})
    assert errors({"z.toml": text.encode()}) == [
        "z.toml: templates.odd.actions: need 4145 route steps; a battle holds 4096"
    ]


def test_a_wave_is_as_large_as_its_walking_or_its_flying_slots_but_never_both():
    def template(count):
        actions = [{"slot": slot, "route": "lower"} for slot in ("normal", "flying_normal")] * count
        return {"z.toml": tomli_w.dumps({"templates": {"odd": {"actions": actions}}}).encode()}

    assert errors(template(102)) == []
    assert "515 enemies" in errors(template(103))[0]


def test_attack_speed_bounds_and_an_operators_radius():
    files = edited("battle.toml", ("fastestAttack = 600", "fastestAttack = 6"))
    files |= edited("operators/snipers.toml", ("ranged = true", "ranged = true, radius = 3"))
    speed, radius = errors(files)
    assert "battle.fastestAttack: is 6, but must be at least 20" in speed
    assert "attack.radius: is for enemies" in radius
