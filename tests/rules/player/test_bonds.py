from rules.match import intents
from rules.state.phases import Phase
from tests.rules.harness import Table, rule, to_hand
from tests.rules.tiny import bond, item, operator, tiny_pack


def shown(table, key, seat=0):
    """Count, tier and layers."""
    return next(
        ((each.count, each.tier, each.layers) for each in table.private(seat).bonds if each.id == key), None
    )


def deploy(table, *keys, seat=0, **options):
    free = [(row, n) for row in (9, 10) for n in range(3, 8) if not table.players[seat].at((row, n))]
    return [table.give(key, tile, seat=seat, **options) for key, tile in zip(keys, free, strict=False)]


def with_bond(definition, **changes):
    operators = {key: operator(bonds=["odd"]) for key in "abc"}
    return Table(tiny_pack(bonds={"odd": definition}, operators=operators, **changes)).to_prep()


def attack_bonus(amount, **fields):
    return {"effect": "modify", "stat": "attack", "amount": amount} | fields


@rule("bond.count")
def test_a_bond_counts_different_members_on_the_board():
    table = Table().to_prep()
    table.give("knight")
    assert shown(table, "steel") is None
    deploy(table, "guard", "guard"), deploy(table, "guard", elite=True)
    assert shown(table, "steel") == (1, 0, 0)
    [pike] = deploy(table, "pike")
    assert shown(table, "steel") == (2, 1, 0)
    deploy(table, "knight")
    assert shown(table, "steel") == (3, 2, 0)
    table.act(to_hand(pike))
    assert shown(table, "steel") == (2, 1, 0)
    table.context().set_bond_bonus("steel", 1)
    assert shown(table, "steel") == (3, 2, 0)


@rule("bond.modes")
def test_a_bond_that_counts_the_hand_but_not_temp():
    table = with_bond(bond(2, 3, counting="board_and_hand"))
    deploy(table, "a"), table.give("a"), table.give("b")
    pebble, *_ = table.fill(8)
    table.give("c")
    assert shown(table, "odd") == (2, 1, 0)
    table.act(intents.Destroy(pebble.uid))
    assert shown(table, "odd") == (3, 2, 0)


@rule("bond.modes", "bond.grants")
def test_a_bond_of_elites():
    grants = [{"to": "members", "abilities": [attack_bonus(5)]}]
    table = Table(tiny_pack(bonds={"odd": bond(2, counting="elites", grants=grants)})).to_prep()
    deploy(table, "captain", elite=True), table.give("pike", elite=True)
    captain, _ = deploy(table, "captain", "archer")
    assert shown(table, "odd") == (1, 0, 0)
    table.context().promote(captain)
    assert shown(table, "odd") == (2, 1, 0)
    assert [len(unit.kit.abilities) for unit in table.to(Phase.COMBAT).spec().players[0].units] == [1, 1, 0]


@rule("bond.modes")
def test_a_bond_of_at_most_one():
    table = with_bond(bond(1, counting="at_most"))
    assert [deploy(table, key) and shown(table, "odd") for key in "aab"] == [(1, 1, 0), (1, 1, 0), (2, 0, 0)]


@rule("bond.modes")
def test_a_bond_whose_upper_tier_counts_copies():
    table = with_bond(bond(2, 3, upperTiersCountCopies=True))
    assert [deploy(table, key) and shown(table, "odd") for key in "aab"] == [(1, 0, 0), (1, 0, 0), (3, 2, 0)]


@rule("bond.harmony")
def test_harmony_adds_to_core_bonds_with_a_member():
    bonds = {"odd": bond(2, harmony=1), "absent": bond(1, core=True)}
    table = Table(tiny_pack(bonds=bonds, operators={key: operator(bonds=["odd"]) for key in "ab"})).to_prep()
    deploy(table, "knight", "a")
    assert shown(table, "steel") == (1, 0, 0)
    deploy(table, "b")
    counts = [(each.id, each.count, each.tier, each.harmony) for each in table.private().bonds]
    assert counts == [("steel", 2, 1, 1), ("wind", 1, 0, 0), ("odd", 2, 1, 0)]


@rule("bond.granted")
def test_two_items_together_make_a_member():
    table = Table(tiny_pack(items={"badge": item(bond="wind"), "mask": item(lendsBonds=True)})).to_prep()
    deploy(table, "archer", items=["badge", "mask"]), table.give("pike", items=["badge", "mask"])
    [guard] = deploy(table, "guard", items=["badge"])
    assert shown(table, "wind") == (1, 0, 0)
    table.act(intents.Equip(table.give("mask").uid, guard.uid))
    assert shown(table, "wind") == (2, 1, 0)
    assert [piece.granted_bonds for piece in table.private().board] == [(), ("wind",)]
    assert table.to(Phase.COMBAT).spec().players[0].units[1].kit.tags == ("guard", "melee", "steel", "wind")


@rule("bond.grants")
def test_an_active_bond_arms_those_that_it_names():
    grants = [
        {"to": "members", "untilTier": 1, "abilities": [attack_bonus(1, perLayer=1)]},
        {"to": "members", "tier": 2, "abilities": [attack_bonus(2)]},
        {"tag": "ranged", "abilities": [attack_bonus(3)]},
        {"to": "enemies", "abilities": [attack_bonus(4)]},
        {"to": "player", "abilities": [{"on": "battle_start", "effect": "points", "amount": 5}]},
    ]

    def fielded(*keys):
        table = Table(tiny_pack(bonds={"steel": {"grants": grants}})).to_prep()
        deploy(table, "archer", *keys)
        table.context().add_layers("steel", 40)
        spec = table.to(Phase.COMBAT).spec()
        [player] = spec.players
        holders = [*(unit.kit for unit in player.units[:2]), spec.kits["grunt"], player]
        return [[ability.amount for ability in holder.abilities] for holder in holders], player.layers

    assert fielded("guard") == ([[], [], [], []], {})
    assert fielded("guard", "pike") == ([[3], [1], [4], [5]], {"steel": 40})
    assert fielded("guard", "pike", "knight") == ([[3], [2], [4], [5]], {})


@rule("bond.grants")
def test_on_a_shared_field_each_players_layers_weaken_the_enemy():
    curses = [
        attack_bonus(-1, perLayer=-1),
        attack_bonus(-50, when="layers_at_least", threshold=10),
        attack_bonus(-90, when="layers_at_least", threshold=11),
    ]
    table = Table(tiny_pack(bonds={"steel": {"grants": [{"to": "enemies", "abilities": curses}]}}), 2)
    [[_, right]] = table.to_prep(4).state.pairs
    deploy(table, "guard", "pike", seat=right)
    table.context(right).add_layers("steel", 10)
    abilities = table.to(Phase.FINAL_ASSAULT).spec().kits["grunt"].abilities
    assert [(each.amount, each.per_layer, each.when) for each in abilities] == [
        (-11, 0, "always"),
        (-50, 0, "always"),
    ]


@rule("bond.layers")
def test_layers_last_and_stop_at_the_cap():
    gains = []
    pack = tiny_pack(effects=[{"key": "note", "on": ["layers"]}])
    table = Table(
        pack, handlers={"note": lambda _, event: gains.append((event.before, event.after))}
    ).to_prep()
    context = table.context()
    assert context.add_layers("steel", 5, require_active=True) == 0
    assert [context.add_layers("steel", amount) for amount in (990, -5, 20, 1)] == [990, 0, 9, 0]
    assert gains == [(0, 990), (990, 999)]
    assert shown(table.to_prep(3), "steel") == (0, 0, 999)


@rule("bond.layers")
def test_some_gains_need_an_active_bond():
    table = Table().to_prep()
    deploy(table, "knight", "guard")
    assert [table.context().add_layers(key, 5, require_active=True) for key in ("steel", "wind")] == [5, 0]


@rule("bond.battle_layers")
def test_battle_layers_show_at_once_and_are_credited_at_settlement():
    gain = {"text": "Gains.", "abilities": [{"on": "kill", "effect": "layers", "bond": "own", "amount": 1}]}
    table = Table(tiny_pack(operators={"knight": {"trait": gain}}), 2).to_prep()
    deploy(table, "knight", "guard")
    table.context().add_layers("steel", 995)
    assert table.to(Phase.COMBAT).spec().players[0].layers == {"steel": 995}
    table.fight({"layers": {"steel": 7}}, {"leaks": 1})
    assert (shown(table, "steel")[2], table.player.layers) == (999, {"steel": 995})
    assert table.to(Phase.UNITE).spec().players[0].layers == {"steel": 999}
    table.fight({"layers": {"steel": 1}})
    assert (table.to(Phase.SETTLE).player.layers, table.player.pending_layers) == ({"steel": 999}, {})
