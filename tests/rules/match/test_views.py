import msgspec
import pytest
from msgspec.structs import replace

from rules.match import intents
from rules.match.inputs import FieldOutcome
from rules.match.private_views import brief_view, may_watch, scout_view
from rules.match.public_views import boss_hit_tickers, public_view_after
from rules.match.results import result_view
from rules.match.sheets import unit_stats
from rules.pack.roster import Bounty
from rules.refusal import Code, RefusedError
from rules.rng import seed_commitment
from rules.state.battles import Live
from rules.state.phases import Phase
from rules.state.player import PieceKind
from sim.grid import Facing
from sim.result import Counters
from tests.rules.harness import UNHURT, Table, made_up_result, rule
from tests.rules.tiny import card, tiny_pack


def seen_by_seat_0(table, kernel):
    match = table.match
    views = [table.public(), table.private(), brief_view(match, 0), scout_view(match, 1)]
    return msgspec.json.encode([*views, unit_stats(match, 1, kernel.engine, own=False)])


@rule("view.private")
def test_nothing_that_a_teammate_sees_depends_on_private_state(kernel):
    table = Table(tiny_pack(cards={"trick": card()}), 2).to(Phase.BAND_DRAFT)
    before = seen_by_seat_0(table, kernel)
    table.act(intents.FocusBand("stout"), 1)
    assert (seen_by_seat_0(table, kernel), table.private(1).band_focus) == (before, "stout")

    table.to_prep().give("guard", (9, 5), seat=1)
    before, theirs = seen_by_seat_0(table, kernel), table.context(1)
    table.buy("pike", seat=1), table.act(intents.Refresh(), 1), table.act(intents.Freeze(), 1)
    table.fill(16, seat=1)
    theirs.add_pending_funds(3), theirs.add_lasting("Secret"), theirs.offer_cards(["trick"])
    theirs.offer(PieceKind.ITEM, ["helm"], "Offer"), theirs.add_bounty("Mule", Bounty(enemy="mule", coins=1))
    assert seen_by_seat_0(table, kernel) == before
    theirs.equip_directly(theirs.temp()[0], theirs.board()[0])
    assert [(unit.id, len(unit.items)) for unit in scout_view(table.match, 1).units] == [("guard", 1)]
    assert table.public().players[1].bonds == table.private(1).bonds != ()


@rule("view.seed")
def test_the_seed_shows_only_in_the_result(kernel):
    table = Table(players=2)
    state, commitment = table.state, table.public().seed_commitment
    keys = [table.game.seed, state.draft_rng.key, state.effect_rng.key, table.player.shop.rng.key]
    spellings = [text for key in keys for text in (key.hex().encode(), msgspec.json.encode(key)[1:-1])]
    while not table.match.finished:
        shown = seen_by_seat_0(table, kernel)
        assert not any(text in shown for text in spellings)
        table.step()
    assert seed_commitment(bytes.fromhex(result_view(table.match).seed)) == commitment


@rule("view.status")
def test_each_player_has_a_status_and_each_field_its_progress():
    table = Table(players=3, bands=["plain", "stout", "frail"])

    def statuses(order=(0, 1, 2)):
        return " ".join(table.public().players[seat].status for seat in order)

    table.to(Phase.BAND_DRAFT).step()
    assert statuses(table.state.band_draft.order) == "ready deciding acting"
    table.to_prep().act(intents.Ready(), 1)
    assert statuses() == "acting ready acting"
    field = table.to(Phase.COMBAT).match.battles.fields[2]
    table.apply(FieldOutcome(field.battle_id, made_up_result(field.spec, leaks=10, kills=2)))
    assert statuses() == "combat combat done"
    live = Live(counters={"m-1-n0": Counters(5, 13, 1, (0,) * 4, 0, (0,), 0)})
    progress = [msgspec.structs.astuple(each.progress) for each in table.public(live).fields]
    assert progress == [(5, 13, 1, False), (0, 12, 0, False), (2, 12, 10, True)]
    table.to(Phase.UNITE)
    assert (statuses(), table.public().unite.leakers) == ("helping helping done", ("p2",))
    table.fight({"leaks": 10})
    table.time_out()
    assert statuses() == "done done dead"


def test_a_view_that_follows_the_battles_equals_a_fresh_one():
    table = Table(players=3).to(Phase.COMBAT)

    def follows():
        before, field = table.public(), table.match.battles.fields[-1]
        live = Live(tick=30, counters={field.battle_id: Counters(5, 13, 1, (0, 0, 3, 0), 0, (0, 0), 0)})
        return before != public_view_after(before, table.match, live) == table.public(live)

    assert follows()
    field = table.match.battles.fields[2]
    table.apply(FieldOutcome(field.battle_id, made_up_result(field.spec, leaks=10, kills=2)))
    table.to(Phase.UNITE)
    assert follows()


@rule("view.brief")
def test_the_brief_is_rebuilt_only_when_it_changes():
    table = Table().to_prep()
    brief = brief_view(table.match, 0)
    table.buy("guard")
    assert brief_view(table.match, 0) is brief
    assert (brief.next_enemies.total, (10, 8) in brief.terrain.tiles["low"]) == (12, False)
    table.context().add_bounty("Mules", Bounty(enemy="mule", count=2, coins=1))
    assert brief_view(table.match, 0).next_enemies.total == 14
    table.context().set_device_active("crate", False)
    assert (10, 8) in brief_view(table.match, 0).terrain.tiles["low"]
    assert brief_view(table.to_prep(4).match, 0).next_enemies.total == 2


@rule("view.touched")
def test_a_step_names_the_seats_that_it_touched():
    pack = tiny_pack(effects=[{"key": "share", "on": ["refresh"]}])
    table = Table(
        pack, 3, handlers={"share": lambda context, _: context.teammates()[0].add_funds(1)}
    ).to_prep()
    assert table.act(intents.Freeze(), 1).touched == (1,)
    assert table.act(intents.Refresh(), 2).touched == (0, 2)
    assert table.time_out().touched == (0, 1, 2)


def watch_refusal(table, seat, field):
    with pytest.raises(RefusedError) as refusal:
        may_watch(table.match, seat, field)
    return refusal.value.code


@rule("view.watch")
def test_who_may_watch_which_field():
    table = Table(players=4).to(Phase.COMBAT)
    mine, theirs, *_ = table.match.battles.fields
    assert watch_refusal(table, 0, theirs) is Code.WRONG_PHASE
    may_watch(table.match, None, theirs), may_watch(table.match, 0, mine)
    table.apply(FieldOutcome(mine.battle_id, made_up_result(mine.spec)))
    may_watch(table.match, 0, theirs)
    mine, theirs = table.to(Phase.FINAL_ASSAULT).match.battles.fields
    assert watch_refusal(table, mine.seats[0], theirs) is Code.BAD_TARGET
    table.act(intents.Leave(), mine.seats[0])
    may_watch(table.match, mine.seats[0], theirs)


@rule("view.stats")
def test_the_stats_preview_has_all_that_is_in_force(kernel):
    def attack(amount, **fields):
        return {"abilities": [{"effect": "modify", "stat": "attack", "amount": amount} | fields]}

    pack = tiny_pack(
        items={"sword": attack(20, mode="flat")}, bonds={"steel": {"grants": [attack(25, perLayer=1)]}}
    )
    table = Table(pack).to_prep()
    table.give("guard", (9, 5), items=["sword"]), table.give("pike", (9, 6), elite=True), table.give("archer")
    table.context().add_layers("steel", 25)
    table.stock_shop("captain")
    sheets = unit_stats(table.match, 0, kernel.engine, own=True).units
    attacks = [(each.id, each.base.attack, each.deployed and each.deployed.attack) for each in sheets[:4]]
    assert attacks == [("guard", 100, 180), ("pike", 200, 300), ("archer", 100, None), ("captain", 100, None)]
    assert sheets[2].ranges[Facing.UP] == ((0, 0), (1, 0), (2, 0))
    assert unit_stats(table.match, 0, kernel.engine, own=False).units == sheets[:2]


@rule("social.tickers")
def test_what_the_tickers_tell():
    pack = tiny_pack(match={"boss": {"hiddenLayers": {"coop": -1}}})
    table = Table(pack, 2, bands=["plain", "frail"]).to_prep()
    table.player.funds = 50
    for _ in range(3):
        table.act(intents.LevelUp())
    guard = [table.give("guard", (9, 5)) for _ in range(3)][-1]
    pike = table.give("pike", (9, 6))
    table.context().announce_gift(1, "Pike")
    ends = {guard.uid: replace(UNHURT, damage=7000), pike.uid: replace(UNHURT, damage=999)}
    table.play_round({"ends": ends}, {"leaks": 10}).fight({"leaks": 10})
    assert table.to(Phase.HIDDEN_CORE).tickers() == [
        ("P0 level 3", None),
        ("P0 elite Guard", None),
        ("P1 gift Pike", 0),
        ("P0 Guard 5,000", None),
        ("P0 unite", None),
        ("P1 out", None),
        ("hidden", None),
    ]

    def hits(before, after):
        live = [Live(counters={"m-5-b0": Counters(0, 0, 0, (), n, (n,), 0)}) for n in (before, after)]
        return [ticker.text for ticker in boss_hit_tickers(table.match, *live)]

    assert [hits(0, 3999), hits(3999, 4000), hits(4000, 9999), hits(0, 16_000)] == [
        [],
        ["P0 boss 20"],
        [],
        ["P0 boss 80"],
    ]


@rule("view.touched")
def test_every_seat_is_touched_when_a_phase_or_the_team_changes():
    table = Table(players=3).to(Phase.COMBAT)
    steps = [
        table.apply(FieldOutcome(each.battle_id, made_up_result(each.spec)))
        for each in table.match.battles.fields
    ]
    assert [step.touched for step in steps] == [(), (), (0, 1, 2)]
    table.to_prep(2).act(intents.Ready(), 0)
    assert table.act(intents.Leave(), 2).touched == table.act(intents.Ready(), 1).touched == (0, 1, 2)
    with pytest.raises(RefusedError):
        scout_view(table.match, 2)


@rule("view.status")
def test_the_bonds_of_a_fallen_player_show_only_in_the_result():
    table = Table(tiny_pack(bonds={"wind": {"counting": "board_and_hand"}}), 2).to_prep()
    table.give("archer"), table.give("guard", (9, 5), seat=1)
    table.context(1).add_layers("steel", 5)
    table.act(intents.Leave(), 1)
    assert table.public().players[1].bonds == ()
    rows = result_view(table.match).players
    assert [[(bond.id, bond.count) for bond in row.bonds] for row in rows] == [[("wind", 1)], [("steel", 1)]]
