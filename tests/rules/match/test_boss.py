import pytest
from msgspec.structs import replace

from rules.match import intents
from rules.match.inputs import BossOutcome
from rules.match.results import result_view
from rules.refusal import Code
from rules.run_battles import outcomes, run_round
from rules.state.battles import BattleRound, BossTerms, Field, Live
from rules.state.phases import Phase
from sim.battle import run
from sim.kits import Rank
from sim.result import Counters
from sim.spec import FieldKind
from sim.start import starting_record
from tests.rules.harness import Table, made_up_result, rule
from tests.rules.tiny import BOSS_ROUND, every_mode, tiny_pack
from tests.sim.builders import ability, foe, kit, spec, unit


def at_the_boss(pack=None, players=1, **options):
    return Table(pack, players, **options).to(Phase.FINAL_ASSAULT)


def seats(table):
    return [field.seats for field in table.match.battles.fields]


@rule("boss.pairs")
def test_pairs_are_drawn_once_and_redrawn_only_by_a_departure():
    assert len({tuple(seats(at_the_boss(players=4, seed=seed))) for seed in range(8)}) > 2
    table = Table(tiny_pack(match={"boss": {"hiddenLayers": {"coop": -1}}}), 4).to(Phase.FINAL_ASSAULT)
    [(a, b), (c, d)] = seats(table)
    assert table.to_prep(BOSS_ROUND + 1).state.pairs == [[a, b], [c, d]]
    pike = table.give("pike", (11, 3), seat=c)
    table.act(intents.Leave(), b)
    assert pike.tile is None  # the right half lacks that tile
    assert seats(table.to(Phase.HIDDEN_CORE)) == [(a, c), (d,)]
    assert [len(table.spec(field).spawns) for field in (0, 1)] == [3, 2]


@rule("boss.pool")
@pytest.mark.parametrize(
    ("players", "difficulty", "scales", "pool"),
    [
        (1, "NORMAL", False, 2500),
        (2, "NORMAL", False, 10_000),
        (4, "HARD", False, 20_000),
        (3, "NORMAL", True, 7500),
    ],
)
def test_the_size_of_the_pool(players, difficulty, scales, pool):
    table = at_the_boss(
        tiny_pack(match={"boss": {"poolScalesWithPlayers": scales}}), players, difficulty=difficulty
    )
    assert table.match.battles.boss.pool == table.public().boss_hp.max == pool


@rule("boss.pool")
@pytest.mark.parametrize(("players", "shares"), [(2, [10_000]), (3, [6666, 3333]), (4, [5000, 5000])])
def test_a_leader_judges_its_phases_by_its_fields_share_of_the_pool(players, shares):
    fields = at_the_boss(players=players, difficulty="NORMAL").match.battles.fields
    assert [field.spec.pool for field in fields] == shares


@rule("boss.pool", "boss.life", "view.status")
def test_both_fields_draw_on_one_pool_and_one_life():
    table = at_the_boss(players=3, bands=["plain", "frail", "social"])
    assert table.match.battles.boss.life == 65
    first, second = (field.battle_id for field in table.match.battles.fields)
    counters = Counters(0, 0, 0, (0,) * 4, 1500, (1000, 500), 2)
    public = table.public(Live(tick=600, counters={first: counters, second: counters}))
    # 61 in the ratio 30 : 10 : 25 is 28.15, 9.38 and 23.46.
    assert (public.boss_hp.hp, public.team_lp, [each.lp for each in public.players]) == (
        7000,
        61,
        [28, 9, 24],
    )
    table.end_boss_round(
        {"boss_damage": [1000, 500], "life_lost": 2}, {"boss_damage": [70], "life_lost": 4}, won=False
    )
    # 59 is 27.23, 9.08 and 22.69.
    assert (table.public().boss_hp.hp, [player.life for player in table.players]) == (8430, [27, 9, 23])
    assert [table.players[seat].tally.boss_damage for pair in table.state.pairs for seat in pair] == [
        1000,
        500,
        70,
    ]


@rule("boss.overtime")
@pytest.mark.parametrize(("bots", "seconds"), [([], 120), ([1], 150)])
def test_overtime_costs_a_life_point_a_second(bots, seconds):
    table = at_the_boss(players=2, bots=bots, bands=["plain", "frail"])
    assert (table.public().deadline, table.public().overtime_at) == (
        table.now + 120_000,
        table.now + seconds * 1000,
    )
    assert table.match.next_deadline is None
    assert [table.public(Live(tick=seconds * 60 + late)).team_lp for late in (-99, 59, 60)] == [40, 40, 39]
    table.end_boss_round(tick=(seconds + 8) * 60)
    assert [player.life for player in table.players] == [24, 8]


def boss_field(damage=0, life=0, tick=5):
    """On this tick its leader loses `damage` and takes `life`, and nothing else ever happens."""
    once = {"on": "interval", "period": (tick - 1) / 30, "limit": 1}
    blow = ability("damage", target="all_foes", basis="flat", damage="true", amount=damage, **once)
    leader = foe(kit(ability("life", amount=life, **once), rank=Rank.LEADER))
    return spec([unit(kit(blow))], [leader], kind=FieldKind.BOSS, pool=1000)


def fight(kernel, *specs, life=5, overtime_tick=7200):
    """The outcome, having checked that each field is what a run of its own to that tick gives."""
    fields = tuple(Field(battle_id="b", field_id="f", spec=each) for each in specs)
    terms = BossTerms(pool=1000, life=life, overtime_tick=overtime_tick, drain=1)
    battles = BattleRound(round=1, kind=FieldKind.BOSS, fields=fields, boss=terms)
    records = [starting_record(each) for each in specs]
    timelines = run_round(kernel.engine, battles, records)
    [outcome] = outcomes(battles, timelines)
    assert timelines == [run(kernel.engine, record, outcome.tick) for record in records]
    return outcome


@rule("boss.end")
@pytest.mark.parametrize("tick", [5, 14, 15, 16, 480, 481, 1000])
def test_an_exact_kill_split_between_fields_ends_both_at_once(kernel, tick):
    outcome = fight(kernel, boss_field(400), boss_field(600, tick=tick), boss_field(50, tick=tick + 1))
    assert (outcome.won, outcome.tick) == (True, tick)
    assert [result.counters.boss_dmg for result in outcome.results] == [400, 600, 0]


@rule("boss.end")
@pytest.mark.parametrize(("kill_tick", "won", "end"), [(99, True, 99), (100, True, 100), (101, False, 100)])
def test_the_first_end_decides_and_the_pool_wins_a_tie(kernel, kill_tick, won, end):
    outcome = fight(kernel, boss_field(1000, tick=kill_tick), boss_field(life=5, tick=100))
    assert (outcome.won, outcome.tick) == (won, end)


@rule("boss.end", "boss.overtime")
def test_one_point_short_loses_to_overtime(kernel):
    outcome = fight(kernel, boss_field(999), boss_field(life=2), overtime_tick=100)
    assert (outcome.won, outcome.tick) == (False, 100 + 3 * 60)


@rule("boss.end")
def test_a_leader_that_escapes_is_a_defeat(kernel):
    runner = replace(boss_field(), kits={"foe0": kit(rank=Rank.LEADER, move_speed=2)})
    outcome = fight(kernel, runner, runner)
    assert (outcome.won, [result.ending.name for result in outcome.results]) == (False, ["CLEARED"] * 2)
    table = at_the_boss()
    table.end_boss_round(won=False)
    assert result_view(table.to(Phase.RESULT).match).reason == "defeat"


def with_layers(layers, pack=None):
    """In the boss round, with these steel layers for each player, and inactive ones that must not count."""
    table = Table(pack, len(layers), bands=["plain", "stout"]).to_prep(BOSS_ROUND)
    for seat, number in enumerate(layers):
        table.give("guard", (9, 5), seat=seat), table.give("pike", (9, 6), seat=seat)
        table.context(seat).add_layers("steel", number), table.context(seat).add_layers("wind", 900)
    return table.to(Phase.FINAL_ASSAULT)


@rule("boss.hidden")
@pytest.mark.parametrize(
    ("layers", "life_lost", "won", "opens"),
    [
        ([351], 28, True, True),
        ([350], 0, True, False),
        ([351], 29, True, False),
        ([351], 0, False, False),
        ([600, 601], 0, True, True),
        ([600, 600], 0, True, False),
    ],
)
def test_what_opens_the_hidden_core(layers, life_lost, won, opens):
    table = with_layers(layers)
    table.context().add_layers("steel", 99)  # too late
    table.end_boss_round({"life_lost": life_lost}, won=won)
    table.time_out()
    assert table.match.phase is (Phase.ROUND_START if opens else Phase.RESULT)


@rule("boss.hidden")
def test_the_hidden_core_is_fought_on_the_life_left_and_cannot_undo_the_win():
    table = with_layers([351])
    table.end_boss_round({"life_lost": 12})
    terms = table.to(Phase.HIDDEN_CORE).match.battles.boss
    assert (terms.life, terms.pool) == (18, 5000)
    table.end_boss_round({"life_lost": 18}, won=False)
    result = result_view(table.to(Phase.RESULT).match)
    assert (result.reason, result.hidden_reached, result.hidden_cleared, result.team_lp) == (
        "victory",
        True,
        False,
        0,
    )
    easy = with_layers([999], tiny_pack(modes=every_mode(hiddenRound=False)))
    assert not result_view(easy.to(Phase.RESULT).match).hidden_reached


@rule("result.rows")
def test_each_row_goes_by_its_own_rounds():
    pack = tiny_pack(match={"boss": {"hiddenLayers": {"coop": -1}}})
    table = Table(pack, 3, bands=["frail"]).to_prep(3)
    table.give("guard", (9, 5)), table.give("pike", (9, 6)), table.context().add_layers("steel", 7)
    table.play_round({"leaks": 10}, {"leaks": 1}, {"leaks": 1}).to_prep(BOSS_ROUND + 1)
    table.act(intents.Leave(), 1)
    result = result_view(table.to(Phase.RESULT).match, 2)
    assert (result.victory, result.hidden_cleared, result.rounds_passed, result.player_id) == (
        True,
        True,
        5,
        "p2",
    )
    rows = [(row.victory, row.rounds_passed, row.trophies, row.reward) for row in result.players]
    assert rows == [(False, 2, 2, 30), (True, 4, 4, 60), (True, 5, 9, 75)]
    fallen = result.players[0]
    assert ([piece.id for piece in fallen.lineup], fallen.activated_layers) == (["guard", "pike"], 7)


@rule("result.rows", "result.titles")
@pytest.mark.parametrize("phase", [Phase.FINAL_ASSAULT, Phase.PREP, Phase.HIDDEN_CORE])
def test_a_winner_who_leaves_keeps_all_that_the_win_earned(phase):
    def first_row(leaves):
        pack = tiny_pack(match={"boss": {"hiddenLayers": {"coop": -1}}})
        table = Table(pack, 2, bands=["plain", "stout"]).play_round({"leaks": 1}, {"leaks": 5})
        table.to(Phase.FINAL_ASSAULT).end_boss_round()
        if leaves:
            table.to(phase).act(intents.Leave())
        table.to(Phase.HIDDEN_CORE).end_boss_round(won=False)
        row = result_view(table.to(Phase.RESULT).match).players[0]
        return row.victory, row.rounds_passed, row.trophies, row.reward, row.title.id

    assert first_row(leaves=True) == first_row(leaves=False)
    assert first_row(leaves=True)[0]


@rule("result.rows")
def test_leaving_before_the_leader_falls_is_no_win():
    table = at_the_boss(players=2)
    table.act(intents.Leave())
    table.end_boss_round()
    assert [row.victory for row in result_view(table.to(Phase.RESULT).match).players] == [False, True]


@rule("result.titles")
def test_each_player_gets_at_most_one_title():
    def titles(damage):
        table = Table(players=4, bands=["plain", "stout", "social", "thrifty"]).to_prep()
        table.act(intents.Leave(), 0)
        table.play_round({"leaks": 3}, {"leaks": 1}, {"leaks": 2}).to(Phase.FINAL_ASSAULT)
        table.end_boss_round(*({"boss_damage": [damage[seat] for seat in pair]} for pair in seats(table)))
        return [row.title and row.title.id for row in result_view(table.to(Phase.RESULT).match).players]

    assert titles([0, 5, 9, 9]) == [None, None, "slayer", "rock"]
    assert titles([0, 0, 0, 0]) == [None, None, "rock", None]


@rule("input.outcome", "result.rows")
def test_a_lost_boss_round_still_counts_for_the_tally():
    table = at_the_boss()
    result = made_up_result(table.spec())
    for misfit in (replace(result, players=()), replace(result, counters=replace(result.counters, by=()))):
        assert table.refusal(BossOutcome(1, True, (misfit,))) is Code.BAD_MSG
    table.end_boss_round({"kills": 3, "life_lost": 4}, won=False)
    [row] = result_view(table.to(Phase.RESULT).match).players
    assert (row.alive, row.victory, row.rounds_passed, row.stats.kills, row.stats.life_lost) == (
        True,
        False,
        3,
        3,
        4,
    )


@rule("boss.overtime")
def test_a_fallen_bot_does_not_put_overtime_off():
    table = Table(players=2, bots=[1], bands=["stout", "frail"]).play_round({"leaks": 1}, {"leaks": 10})
    assert table.to(Phase.FINAL_ASSAULT).match.battles.boss.overtime_tick == 120 * 60


@rule("boss.life")
def test_shares_in_the_hidden_core_still_go_by_what_was_first_brought():
    pack = tiny_pack(match={"boss": {"hiddenLayers": {"solo": -1, "coop": -1}}})
    table = at_the_boss(pack, 2, bands=["plain", "stout"])
    table.end_boss_round({"life_lost": 64})
    assert [player.life for player in table.players] == [3, 3]
    table.to(Phase.HIDDEN_CORE).end_boss_round({"life_lost": 1})
    assert [player.life for player in table.players] == [2, 3]
