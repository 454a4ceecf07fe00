import json

import msgspec
import pytest

from rules.match import intents
from rules.match.private_views import scout_view
from rules.match.results import result_view
from rules.match.sheets import loadout_sheets
from rules.player.envelopes import export_envelope, import_envelope
from rules.refusal import Code, RefusedError
from rules.state.loadout import Entry, EnvelopeKind, Growth, Loadout, Pick
from rules.state.phases import Phase
from tests.rules.harness import Table, rule
from tests.rules.tiny import fighter, operator, skill, tiny_pack

SKILLS = [skill(cost=1), skill(cost=2)]
MODULES = [{"name": "Module", "text": "More attack.", "bonus": {"attack": more}} for more in (10, 30)]
GROWTH = {
    "potentials": [
        {"text": "1"},
        {"text": "2", "bonus": {"health": 100}},
        {"text": "3", "bonus": {"health": 400}},
    ],
    "trainings": [{"name": "0"}, {"name": "1", "scale": {"health": 110}}],
}
PACK = tiny_pack(
    operators={
        "guard": {"skills": SKILLS, "modules": MODULES, "standIn": "reserve"},
        "近卫": operator(skills=SKILLS),
        "secret": operator(hidden=True),
    },
    standIns={"reserve": fighter("Reserve", stats={"health": 700}, skills=[skill(cost=8), skill(cost=9)])},
    candidates={
        "hero": fighter("Hero", bonds=["wind"], skills=SKILLS),
        "model": fighter("Model", bonds=[], skills=SKILLS, prototype=True),
    },
    customSlots={"fifth": {"tier": 5}, "sixth": {"tier": 6, "scale": {"attack": 150}}},
    **GROWTH,
)


def fielded(key, elite=False, **loadout):
    table = Table(PACK, loadout=Loadout(**loadout)).to_prep()
    table.give(key, (9, 5), elite=elite)
    return table.to(Phase.COMBAT).spec().players[0].units[0]


@rule("loadout.skill")
@pytest.mark.parametrize(
    ("entry", "elite", "cost", "attack"),
    [
        (Entry(), True, 1, 210),
        (Entry(skill=1, module=1), True, 2, 230),
        (Entry(skill=1, module=1), False, 2, 100),
        (Entry(module="none"), True, 1, 200),
    ],
)
def test_the_chosen_skill_and_module_fight(entry, elite, cost, attack):
    kit = fielded("guard", elite, entries={"guard": entry}).kit
    assert (kit.skill.cost, kit.stats.attack) == (cost, attack)


@rule("loadout.growth")
@pytest.mark.parametrize(
    ("growth", "health"),
    [
        (Growth(), 1650),
        (Growth(potential=2), 1210),
        (Growth(training=0), 1500),
        (Growth(potential=1, training=0), 1000),
    ],
)
def test_potential_adds_and_training_multiplies(growth, health):
    assert fielded("guard", ops={"guard": growth}).kit.stats.health == health


@rule("loadout.stand_in")
def test_a_stand_in_fights_in_the_operators_place():
    loadout = {"not_owned": ("guard",), "entries": {"guard": Entry(skill=1)}}
    unit = fielded("guard", **loadout)
    assert (unit.key, unit.kit.stats.health, unit.kit.skill.cost) == ("reserve", 700, 8)
    assert "steel" in unit.kit.tags
    table = Table(PACK, loadout=Loadout(**loadout)).to_prep()
    table.give("guard", (9, 5)), table.buy("guard")
    assert (table.player.funds, scout_view(table.match, 0).fighters) == (2, {"guard": "reserve"})
    table.act(intents.Leave())
    assert result_view(table.match).players[0].fighters == {"guard": "reserve"}


@rule("loadout.custom")
def test_a_custom_slot_fights_as_its_candidate():
    picks = {"sixth": Pick(candidate="hero", skill=1), "fifth": Pick(candidate="model")}
    hero = fielded("sixth", picks=picks, ops={"hero": Growth(potential=2)})
    assert (hero.key, hero.kit.stats.attack, hero.kit.stats.health, hero.kit.skill.cost) == (
        "hero",
        150,
        1210,
        2,
    )
    assert "wind" in hero.kit.tags
    assert fielded("fifth", picks=picks).kit.stats.health == 1000


@rule("loadout.custom")
def test_a_custom_slot_is_in_its_players_shop_and_offers_alone():
    table = Table(PACK, 2)
    table.act(intents.SetLoadout(Loadout(picks={"fifth": Pick(candidate="hero")})))
    table.to_prep()

    def is_displayed(seat, level):
        player = table.players[seat]
        player.funds, player.shop.level = 60, level
        return any(
            table.act(intents.Refresh(), seat) and "fifth" in [s.id for s in player.shop.slots]
            for _ in range(60)
        )

    assert [is_displayed(1, 6), is_displayed(0, 5), is_displayed(0, 4)] == [False, True, False]
    for _ in range(3):
        table.give("guard")
    assert table.player.shop.offers[0].slots[0].id == "fifth"
    table.act(intents.PickReward(0))
    assert (table.player.custom_stock, table.context().roll_operator(tier=5)) == ({"fifth": 7}, None)


@rule("loadout.sheets")
def test_both_forms_can_be_previewed_without_a_match():
    loadout = Loadout(entries={"guard": Entry(skill=1, module=1)}, ops={"guard": Growth(potential=2)})
    sheets = [
        (each.skill, each.module, each.base.attack, each.base.health)
        for each in loadout_sheets(PACK, loadout, "guard")
    ]
    assert sheets == [(1, None, 100, 1210), (1, 1, 230, 2310)]
    with pytest.raises(RefusedError):
        loadout_sheets(PACK, loadout, "fifth")


@rule("loadout.check")
@pytest.mark.parametrize(
    "loadout",
    [
        *({"entries": {key: Entry()}} for key in ("nobody", "secret")),
        *({"entries": {"guard": Entry(**bad)}} for bad in ({"skill": 2}, {"skill": -1}, {"module": 2})),
        *({"ops": {"guard": Growth(**bad)}} for bad in ({"potential": 0}, {"potential": 4}, {"training": 2})),
        {"ops": {"nobody": Growth()}},
        {"not_owned": ("pike",)},
        {"picks": {"seventh": Pick(candidate="hero")}},
        {"picks": {"fifth": Pick(candidate="guard")}},
        {"picks": {"fifth": Pick(candidate="hero", skill=2)}},
        {"picks": {"fifth": Pick(candidate="model", skill=1)}},
        {"picks": {"fifth": Pick(candidate="hero"), "sixth": Pick(candidate="hero")}},
    ],
)
def test_a_loadout_must_fit_the_pack(loadout):
    assert Table(PACK).refusal(intents.SetLoadout(Loadout(**loadout))) is Code.BAD_TARGET
    with pytest.raises(RefusedError):
        Table(PACK, loadout=Loadout(**loadout))


FULL = Loadout(
    entries={"guard": Entry(skill=1, module="none"), "近卫": Entry(skill=1)},
    ops={"guard": Growth(potential=3, training=0)},
    not_owned=("guard",),
    picks={"fifth": Pick(candidate="hero", skill=1)},
)


def imported(document, current=FULL):
    return import_envelope(PACK, current, document if isinstance(document, str) else json.dumps(document))


@rule("file.format")
def test_the_three_files_carry_a_whole_loadout():
    files = [export_envelope(FULL, kind, "today") for kind in EnvelopeKind]
    head = {"v": 1, "exportedAt": "today", "count": 1}
    assert [json.loads(file) for file in files] == [
        head
        | {
            "kind": "stronghold.loadout",
            "count": 2,
            "entries": {"guard": {"skill": 1, "module": "none"}, "近卫": {"skill": 1}},
            "ops": {"guard": {"potential": 3, "training": 0}},
        },
        head | {"kind": "stronghold.ownership", "notOwned": ["guard"]},
        head | {"kind": "stronghold.diy", "picks": {"fifth": {"candidate": "hero", "skill": 1}}},
    ]
    loadout = Loadout()
    for file in files:
        loadout = imported(file, loadout).loadout
    assert loadout == FULL


@rule("file.parts")
def test_an_import_replaces_only_what_it_carries():
    entries = {"guard": {"module": 1}}
    for document in (
        entries,
        {"v": 1, "entries": entries},
        {"kind": "stronghold.loadout", "entries": entries},
    ):
        loadout = imported(document).loadout
        assert (loadout.entries, loadout.ops, loadout.picks) == (
            {"guard": Entry(module=1)},
            FULL.ops,
            FULL.picks,
        )
    assert imported({"v": 1, "entries": entries, "ops": {}}).loadout.ops == {}


@rule("file.rows")
def test_bad_rows_are_left_out_with_their_causes():
    result = imported(
        {"guard": {"skill": 1}, "pike": {"skill": "first"}, "archer": {"skill": 5}, "nobody": {}}
    )
    assert (result.loadout.entries, result.kept) == ({"guard": Entry(skill=1)}, 1)
    assert result.dropped == (
        'Pike: "skill" is wrong, missing or out of place',
        "Archer has no such skill",
        "nobody: no such operator",
    )
    with pytest.raises(RefusedError, match="nobody: no such operator"):
        imported({"nobody": {}})


@rule("file.refused")
@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"kind": "other.tool", "entries": {"guard": {}}}, "another program"),
        ({"kind": [], "entries": {"guard": {}}}, "another program"),
        ({"v": 2, "entries": {"guard": {}}}, "newer"),
        ({"v": 1.5, "entries": {"guard": {}}}, '"v" is wrong'),
        ({"v": 1, "entries": []}, "entries"),
        ({}, "empty"),
        ("\ufeff\r\n", "empty"),
        ('{"guard": {', "not a loadout"),
        ('{"guard": "\ud800"}', "not a loadout"),
        ('{"guard": ' + "[" * 50_000, "not a loadout"),
        (" " * 60_001, "60000"),
        ({"v": 1, "notOwned": list(map(str, range(2001)))}, "2000 rows"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(document, cause):
    with pytest.raises(RefusedError, match=cause) as refusal:
        imported(document)
    assert refusal.value.code is Code.BAD_MSG


@rule("file.saved")
def test_a_file_reads_the_same_however_it_was_saved():
    clean = export_envelope(FULL, EnvelopeKind.LOADOUT, "today")
    resaved = json.dumps(json.loads(clean), indent="\t", sort_keys=True)
    for text in ("\ufeff" + clean.replace("\n", "\r\n") + "\r\n", resaved, clean.replace(": 1", ": 1.0")):
        assert imported(text, Loadout()) == imported(clean, Loadout())


@rule("input.replay")
def test_the_order_of_a_loadouts_keys_is_no_part_of_the_state():
    def loadout(step):
        return Loadout(
            entries=dict.fromkeys(["guard", "近卫"][::step], Entry(skill=1)),
            ops=dict.fromkeys(["guard", "hero"][::step], Growth(potential=1)),
            picks=dict([("fifth", Pick(candidate="hero")), ("sixth", Pick(candidate="model"))][::step]),
        )

    one, other = Table(PACK, loadout=loadout(1)), Table(PACK, loadout=loadout(-1))
    assert one.match.digest() == other.match.digest()
    other.act(intents.SetLoadout(loadout(-1)))
    assert one.match.digest() == other.match.digest()


@rule("loadout.check")
def test_a_repeated_id_counts_once_and_is_logged_once():
    sent = {"t": "g.loadout", "loadout": {"notOwned": ["guard"] * 8_000}}
    intent = msgspec.convert(sent, intents.Intent)
    assert msgspec.json.encode(intent) == b'{"t":"g.loadout","loadout":{"notOwned":["guard"]}}'
    table = Table(PACK)
    table.act(intent)
    assert table.player.loadout.not_owned == ("guard",)


@rule("file.rows")
def test_the_answer_to_a_file_of_bad_rows_is_short():
    rows = {f"{number}{'x' * 200}": {"y" * 300: 1} for number in range(100)}
    dropped = imported({"guard": {}} | rows).dropped
    assert (len(dropped), dropped[-1]) == (51, "and 50 more rows")
    assert max(map(len, dropped)) <= 200


@pytest.mark.parametrize("kind", EnvelopeKind)
def test_an_export_of_a_part_with_no_rows_can_be_imported(kind):
    result = imported(export_envelope(Loadout(), kind, "today"))
    assert (result.kept, result.dropped) == (0, ())
