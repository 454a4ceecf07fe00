"""The official mechanics' recipes, worked out by hand with numbers of our own.

A striker deals 100 on ticks 0, 30, 60 and so on, and so does a gunner. Each has 1,000 health or more.
"""

import msgspec
import pytest
from msgspec.structs import replace

from rules.effects.builtin import HANDLERS
from rules.importer import import_pack
from rules.importer.blackboard import Blackboard
from rules.importer.match_side.bands import import_bands
from rules.importer.match_side.bonds import import_bonds
from rules.importer.match_side.buffs import BuffReader, Holder
from rules.importer.match_side.cards import import_bounties, import_tactics
from rules.importer.match_side.items import import_items
from rules.importer.match_side.tables import MatchTables
from rules.importer.match_side.traits import import_traits
from rules.importer.recipe_files import recipes
from rules.importer.source import Source
from rules.loading.load import load_pack
from rules.match import intents
from rules.match.specs import preview_spec
from rules.pack.roster import Receiver
from rules.player.cards import apply_card
from rules.state.phases import Phase
from rules.waves import enemy_kits
from sim.abilities import Ability
from sim.battle import run
from sim.kits import Attack, Casting, Skill, SkillKind
from sim.sheet import opening_stats
from sim.start import starting_record
from tests.rules.harness import Table
from tests.rules.importer.fighters.test_invented_tables import files
from tests.rules.importer.season import ACTIVITY, tables, write
from tests.rules.tiny import tiny_pack
from tests.sim.builders import afflict, coin, dummy, foe, gunner, kit, spec, striker, unit

MEMBER = {"tags": ("steel", "operator")}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("tables"), tables())


@pytest.fixture
def reader(folder):
    def with_tables(**rows):
        return BuffReader(Source(folder), msgspec.convert({"constData": {}} | rows, MatchTables), tiny_pack())

    return with_tables


@pytest.fixture
def read(reader):
    def behaviour(name, **numbers):
        found = reader().buff(Holder("bonds", "steel", "", {"this_bond": "steel"}), name, Blackboard(numbers))
        assert not [text for text in found.differs if "do nothing" in text]
        return found

    return behaviour


@pytest.fixture
def fight(kernel):
    def outcome(units, foes, ticks, **fields):
        return run(kernel.engine, starting_record(spec(units, foes, **fields)), until=ticks).result.players[0]

    return outcome


def granted(behaviour, to):
    return [row for grant in behaviour.grants if grant.to is to for row in grant.abilities]


def effect(*buffs, **fields):
    """The tables' rows for one effect, "e". A buff is its key and its blackboard."""
    return {
        "effectInfoDataDict": {"e": {"effectName": "Name", "effectDesc": "Text"} | fields},
        "effectBuffInfoDataDict": {"e": [{"key": key, "blackboard": numbers} for key, numbers in buffs]},
    }


def attacks(table, kernel):
    stats = opening_stats(kernel.engine, preview_spec(table.game, table.player))
    return [stats[piece.uid].attack for piece in table.player.board]


# In battle.


def test_a_cast_speeds_up_every_member_for_a_time_that_grows_with_layers(read, fight):
    numbers = {"base_time": 2, "time_per_stack": 0.5, "max_buff_stack_cnt": 9, "base_attack_speed": 100}
    rows = read("act1autochess_bond_eff_sargon", power_bond_char_cnt=6, **numbers).abilities
    caster = unit(
        kit(skill=Skill(kind=SkillKind.INSTANT, cost=99, initial=98, casting=Casting.FULL), **MEMBER), (11, 5)
    )
    dealt = [
        fight([striker(*rows, **MEMBER), caster], [dummy()], 299, layers={"steel": layers}).units[0].damage
        for layers in (0, 8)
    ]
    assert dealt[1] - dealt[0] == 4 * 100  # four more seconds at twice the speed


def test_the_cold_take_the_greater_multiplier_instead_of_the_lesser(read, fight):
    numbers = {"base_damage_scale": 2, "base_ex_damage_scale": 3, "ex_damage_scale_per_stack": 0.1}
    rows = read("act1autochess_bond_eff_kjerag", power_bond_char_cnt=6, **numbers).abilities
    targets = (dummy(), dummy((9, 8), afflict("cold", 9)))
    assert [fight([striker(*rows)], [each], 20, layers={"steel": 10}).damage for each in targets] == [
        200,
        400,
    ]


@pytest.mark.parametrize(("layers", "dealt"), [(0, 150), (5, 155), (99, 160)])
def test_each_deployment_adds_attack_up_to_a_cap_that_layers_raise(read, fight, layers, dealt):
    numbers = {"atk_when_born": 0.2, "base_max_atk_when_born": 0.5, "max_atk_when_born_per_stack": 0.01}
    own = granted(read("act2autochess_bond_eff_kazimierz", power_bond_char_cnt=6, **numbers), Receiver.PLAYER)
    team = [striker(**MEMBER), *(unit(kit(tags=("operator",)), (11, column)) for column in (1, 2))]
    assert fight(team, [dummy()], 20, own=own, layers={"steel": layers}).damage == dealt


def test_members_share_a_part_of_what_others_take_and_strike_back(read, fight):
    found = read(
        "act1autochess_bond_eff_stead",
        **{"base_max_hp": 0, "max_hp_per_stack": 0, "damage_resistance": 0.4, "power_bond_char_cnt": 3},
        **{"cd_duration": 1, "weak[limit]": 5, "damage_scale": 1.5, "base_damage_value": 70},
        damage_value_per_stack=0,
    )
    everyone, members = granted(found, Receiver.OPERATORS), granted(found, Receiver.MEMBERS)

    def team(taunt):
        guards = [unit(kit(*everyone, *members, taunt=-taunt * n, **MEMBER), (11, n)) for n in (1, 2)]
        return [unit(kit(*everyone, taunt=taunt, tags=("operator",))), *guards]

    assert [each.health for each in fight(team(1), [gunner()], 29).units] == [940, 980, 980]
    assert fight(team(-1), [gunner()], 59).damage == 70 + 105


def test_an_idle_raider_is_deployed_beside_a_walker_and_is_the_stronger(read, fight):
    numbers = {"base_atk": 0.5, "atk_per_stack": 0, "base_max_hp": 1, "max_hp_per_stack": 0}
    rows = read("act1autochess_bond_eff_raid", no_attack_duration=3, **numbers).abilities
    raider = striker(*rows, coin("deploy"), tile=(12, 1), weapon=Attack(range=("###", "#@#", "###")))
    assert fight([raider], [dummy()], 80).damage == 0
    later = fight([raider], [dummy()], 290)
    assert (later.coins, later.damage) == (2, 6 * 150)


def test_only_the_first_few_that_fall_return_at_once(read, fight):
    own = granted(read("act1autochess_band28_buff", max_respawn_cnt=2), Receiver.PLAYER)
    frail = unit(kit(coin("deploy"), health=50, redeploy=99, **MEMBER))
    assert fight([frail], [gunner()], 299, own=own).coins == 1 + 2


def test_each_deployment_halves_the_next_wait(read, fight):
    frail = unit(
        kit(
            *read("act1autochess_band16_buff", respawn_time=-0.5).abilities,
            coin("deploy"),
            health=50,
            redeploy=32,
        )
    )
    deployments = [fight([frail], [gunner(interval=0.1)], 30 * second).coins for second in (15, 17, 25, 30)]
    assert deployments == [1, 2, 3, 4]  # after 16, 8 and 4 seconds


def test_a_banner_holds_and_then_fades_to_nothing(read, fight):
    numbers = {"damage_scale": 2, "interval": 2, "ex_interval": 1, "damage_scale_minus": -0.25}
    rows = read("act2autochess_equip_acarm120_global_buff", **numbers).abilities
    assert fight([striker(*rows)], [dummy()], 239).damage == 3 * 200 + 175 + 150 + 125 + 2 * 100


def test_a_clip_gives_back_a_share_of_the_rounds_a_few_times(read, fight):
    rows = read(
        "act1autochess_equip_acarm057_global_buff", prob=1, ammo_percent=0.4, max_trigger_cnt=2
    ).abilities
    skill = Skill(kind=SkillKind.AMMUNITION, ammunition=10, cost=900, initial=900)
    assert fight([striker(*rows, coin("ammunition"), skill=skill)], [dummy()], 900).coins == 10 + 2 * 4


def test_a_sturdy_hammer_keeps_its_wearer_up_once_for_a_time(read, fight):
    rows = read("act1autochess_equip_acarm043_global_buff", undeadable_duration=4).abilities
    wearer = unit(kit(*rows, coin("death"), health=50))
    assert [fight([wearer], [gunner()], ticks).coins for ticks in (110, 170)] == [0, 1]


def test_a_crest_builds_up_in_stealth_and_is_spent_by_the_first_blow(reader, fight):
    steel = {"siracusaShip": tiny_pack().bonds["steel"]}
    crest = reader()
    crest.pack = replace(crest.pack, bonds=steel)
    numbers = Blackboard({"atk_per_sec": 0.1, "max_atk": 0.3})
    [use] = crest.buff(Holder("items", "crest"), "act2autochess_equip_acarm122_global_buff", numbers).effects
    rows = msgspec.convert(use.params["abilities"], list[Ability])
    late = foe(kit(health=10_000), (9, 8), tick=200)
    assert fight([striker(*rows, afflict("stealth", 5))], [late], 255).damage == 130 + 100


def test_an_attribute_grows_in_whole_steps_of_each_named_bond(read, fight):
    rows = read("act1autochess_gar_eff_attrByBond", divide_num=3, bond_id="steel,wind", atk=0.1).abilities
    assert fight([striker(*rows)], [dummy()], 20, layers={"steel": 8, "wind": 4}).damage == 130


# From the tables' rows to a match.


def test_a_bond_has_the_tiers_and_the_text_of_its_tables(reader, kernel):
    numbers = {"key": "act1autochess_bond_eff_preci", "base_atk": 0.2, "atk_per_stack": 0.01}
    numbers |= {"power_def_penetrate": 0.5, "power_magic_resist_penetrate": 0.5, "power_bond_char_cnt": 3}
    row = {"name": "Aim", "activeCount": 2, "effectId": "e"}
    row |= {"descParamBaseList": ["base_atk"], "descParamPerStackList": ["atk_per_stack"]}
    found = reader(bondInfoDict={"steel": row}, **effect(("buff", numbers), effectDesc="ATK +{0:0%}"))
    bond = import_bonds(found)["steel"]
    assert (bond.thresholds, bond.text, bond.differs) == ((2, 3), "ATK +20% (+1% a layer)", ())
    table = Table(replace(found.pack, bonds=found.pack.bonds | {"steel": bond})).to_prep()
    table.player.layers["steel"] = 5
    table.give("guard", (10, 3)), table.give("pike", (10, 4)), table.give("archer", (10, 5))
    assert attacks(table, kernel) == [125, 125, 100]
    table.give("knight", (10, 6))
    assert attacks(table, kernel) == [125] * 4


@pytest.mark.parametrize(
    ("buff", "said"),
    [
        (("novelty", {"atk": 0.1}), "we have no recipe"),
        (("attr_common_global_buff", {"atk": 0.1, "luck": 3}), "numbers do nothing: luck"),
        (("attr_common_global_buff", {"atk": 0.1, "mood": "grim"}), "settings do nothing: mood"),
        (("up_shop_add_special_goods", {"count": 1, "choice": 1, "pool": "new"}), "pool = new"),
        (("gain_bond_char_per_round", {"bond": "gone", "round": 1, "count": 1, "preround": 1}), "gone"),
    ],
)
def test_what_does_not_act_is_said_and_counted(reader, buff, said):
    found = reader(bandDataListDict={"b": {"totalHp": 9, "effectId": "e"}}, **effect(buff))
    assert said in " ".join(import_bands(found)["b"].differs)
    assert found.source.coverage.shares()["bands"].exact == 0


def with_band(reader, *buffs):
    found = reader(bandDataListDict={"plain": {"totalHp": 9, "effectId": "e"}}, **effect(*buffs))
    bands = import_bands(found)
    assert bands["plain"].differs == ()
    return Table(replace(found.pack, bands=found.pack.bands | bands), bands=["plain"]).to_prep()


def test_a_band_sets_the_income_of_some_rounds(reader):
    table = with_band(
        reader, *(("give_coin_in_round", {"round": n, "coin": c}) for n, c in ((1, 0), (2, 17)))
    )
    assert (table.player.life, table.player.funds, table.to_prep(2).player.funds) == (9, 0, 17)


def test_the_first_member_bought_in_a_round_is_cheap(reader):
    table = with_band(reader, ("first_buy_in_round_char_price_change", {"bond": "steel", "price": 1}))
    table.player.funds, spent = 20, []
    for key in ("archer", "guard", "pike"):
        table.buy(key)
        spent.append(table.player.tally.funds_spent)
    assert spent == [2, 3, 5]


def test_a_level_brings_one_free_refresh_of_members(reader):
    numbers = {"bond": "wind", "cnt": 0, "price": 0, "lvlist": "2,4"}
    table = with_band(reader, ("up_shop_next_refresh_must_present_bond_char", numbers))
    table.player.funds = 5
    table.act(intents.LevelUp()), table.act(intents.Refresh())
    shown = {slot.id for slot in table.player.shop.slots if slot and slot.kind == "operator"}
    assert shown <= {"archer", "knight"}
    assert not table.player.lasting


def test_an_item_and_its_elite_form_have_their_own_numbers(reader, kernel):
    found = reader(
        trapShopChessDatas={"i_a": {"goldenItemId": "i_b", "itemLevel": 2}},
        trapChessDataDict={
            f"i_{form}": {"purchasePrice": 4, "upgradeNum": 2, "effectId": form} for form in "ab"
        },
        effectInfoDataDict={form: {"effectDesc": form} for form in "ab"},
        effectBuffInfoDataDict={
            form: [{"key": "attr_common_global_buff", "blackboard": {"atk": share}}]
            for form, share in (("a", 0.1), ("b", 0.7))
        },
    )
    table = Table(replace(found.pack, items=found.pack.items | import_items(found))).to_prep()
    guard = table.give("guard", (10, 3), items=["i_a"])
    assert attacks(table, kernel) == [110]
    elite = table.give("i_a")
    if elite not in guard.items:
        table.act(intents.Equip(elite.uid, guard.uid))
    assert attacks(table, kernel) == [170]


def with_traits(reader, **rows):
    """The guard has the first."""
    forms = {"guard": {"upgradeChessId": "elite", "garrisonIds": [*rows][:1]}, "elite": {}}
    found = reader(garrisonDataDict=rows, charChessDataDict=forms)
    trait = import_traits(found)["guard"]
    assert trait.differs == ()
    guard = replace(found.pack.operators["guard"], trait=trait)
    return Table(replace(found.pack, operators=found.pack.operators | {"guard": guard})).to_prep()


@pytest.mark.parametrize(
    ("condition", "layers"), [({}, 3), ({"conditionkey": "character_target_inboard"}, 0)]
)
def test_a_trait_works_from_the_hand_unless_it_asks_for_the_board(reader, condition, layers):
    numbers = {"bond": "steel", "count": 3} | condition
    table = with_traits(
        reader, t={"eventType": "SERVER_PREP_FIN", "effectType": "SERVER_ADD_BOND", "blackboard": numbers}
    )
    table.give("guard"), table.give("pike", (10, 3)), table.give("knight", (10, 4))
    assert table.to(Phase.COMBAT).player.layers.get("steel", 0) == layers


def test_a_trait_lends_another_to_the_operator_in_front(reader, kernel):
    table = with_traits(
        reader,
        lender={"battleRuneKey": "give_garrison_to_front", "blackboard": {"give_garrison_id": "lent"}},
        lent={"battleRuneKey": "char_attribute_mul", "blackboard": {"atk": 1.5}},
    )
    table.give("guard", (10, 3)), table.give("archer", (10, 4)), table.give("captain", (10, 5))
    assert attacks(table, kernel) == [100, 150, 100]


def test_a_tactic_holds_only_while_its_condition_does(reader, kernel):
    buffs = (
        ("global_special_choice_prep_finish_bench_at_most", {"count": 1}),
        ("attr_common_global_buff", {"atk": 0.3}),
    )
    found = reader(**effect(*buffs, effectType="BUFF_GAIN"))
    table = Table(found.pack).to_prep()
    apply_card(table.game, table.player, "e", import_tactics(found)["e"])
    table.give("guard", (10, 3)), table.fill(1)
    assert attacks(table, kernel) == [130]
    table.fill(1)
    assert attacks(table, kernel) == [100]


def test_a_bounty_whose_enemy_is_absent_is_missing(reader):
    def bounties(enemy):
        numbers = {"enemy_id": enemy, "count": 2, "coin": 3, "round": 1}
        found = reader(**effect(("add_enemy_kill_gain_coin", numbers), effectType="ENEMY_GAIN"))
        return import_bounties(found), found.source.coverage.shares()["cards"].missing

    bounty = bounties(next(iter(tiny_pack().enemies)))[0]["e"].bounty
    assert (bounty.count, bounty.coins, bounty.battles) == (2, 3, 1)
    assert bounties("nobody") == ({}, 1)


def test_the_shop_and_the_limits_follow_the_tables(tmp_path):
    given = files()
    season = max(given[ACTIVITY]["activity"]["AUTOCHESS_SEASON"].values(), key=len)
    season["constData"] |= {"shopRefreshPrice": 2, "maxDeckChessCnt": 7, "maxBattleChessCnt": 6}
    season["bondInfoDict"]["northShip"]["name"] = "North"
    levels = {str(n): {"initialUpgradePrice": 10 * n, "charChessCount": 4} for n in range(1, 7)}
    season["shopLevelDataDict"] = {"together": levels}
    season["battleDataDict"]["together"]["2"][0]["isSpPrepare"] = False
    import_pack(write(tmp_path / "tables", given), tmp_path / "pack")
    pack = load_pack(tmp_path / "pack")
    rules, mode = pack.match, pack.modes["coop-NORMAL"]
    assert (rules.economy.refresh_price, rules.limits.hand, rules.limits.deployed) == (2, 7, 6)
    assert (mode.level_prices, mode.operator_slots, mode.card_rounds) == ((10, 20, 30, 40, 50), (4,) * 6, ())


def test_scaling_follows_the_tables(tmp_path):
    given = files()
    season = max(given[ACTIVITY]["activity"]["AUTOCHESS_SEASON"].values(), key=len)
    season["bondInfoDict"]["northShip"]["name"] = "North"
    effects = {
        "1": {"move_speed": 0.5},
        "2": {"max_hp": 1.25},
        "2_2": {"max_hp": 2, "enemy_exclude": "chip|stranger"},
        "3": {"atk": 1.5, "max_hp": 2},
        "4": {"atk": 0.5, "max_hp": 0.5},
    }
    season.setdefault("effectBuffInfoDataDict", {}).update(
        {f"aceffect_enemy_{key}": [{"key": "any", "blackboard": board}] for key, board in effects.items()}
    )
    import_pack(write(tmp_path / "tables", given), tmp_path / "pack")
    pack = load_pack(tmp_path / "pack")

    def scaled(mode, number):
        pup, chip = enemy_kits(pack, mode, number, ["pup", "chip"]).values()
        return pup.stats.health, pup.stats.attack, pup.stats.move_speed, chip.hits_to_kill

    # A pup has 500 health and 50 attack, and a chip takes 4 hits.
    assert scaled("coop-NORMAL", 1) == (250, 25, 1, 2)
    assert scaled("coop-HARD", 1) == (1000, 75, 1, 8)
    assert scaled("coop-ABYSS", 5) == (500 * 2**4, round(50 * 1.5**3), 1.5, 4 * 2**3)
    assert scaled("coop-ABYSS", 6) == (500 * 2**4 * 1.25, round(50 * 1.5**4), 1.5, 4 * 2**4)
    assert scaled("solo-FUNNY", 1) == (350, 35, 1, 3)  # these tables lack its effect


def test_every_built_in_effect_is_used_by_the_bundled_pack_or_by_a_recipe():
    made_in_code = {"switch_devices", "send_gift"}
    written = repr(msgspec.to_builtins(load_pack())) + repr(recipes("buffs")) + repr(recipes("choices"))
    assert {key for key in HANDLERS if f"'key': '{key}'" not in written} <= made_in_code


def test_nine_in_ten_of_each_kind_are_exact(official_pack):
    kinds = [official_pack.bonds, official_pack.items, official_pack.bands, official_pack.cards]
    kinds.append({key: each.trait for key, each in official_pack.operators.items() if each.trait})
    assert all(sum(not entry.differs for entry in kind.values()) >= 0.9 * len(kind) for kind in kinds)
