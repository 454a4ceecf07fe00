"""What players are told of each loss of life."""

from rules.match.private_views import brief_view
from rules.match.results import result_view
from rules.state.battles import Live
from rules.state.losses import TeamLoss
from rules.state.phases import Phase
from sim.result import Counters
from tests.rules.harness import Table


def told(table, seat=0):
    return [
        (loss.round, sum(loss.leaked.values()), loss.after_unite, loss.lost, loss.life)
        for loss in brief_view(table.match, seat).losses
    ]


def test_each_round_with_a_leak_is_told_with_what_it_cost():
    table = Table(bands=["plain"]).to_prep()  # 30 life, and a round costs 10 at most
    for leaks in (3, 0, 12):
        table.play_round({"leaks": leaks})
    assert told(table) == [(1, 3, None, 3, 27), (3, 12, None, 10, 17)]


def test_what_the_helpers_stopped_is_not_charged_and_only_ones_own_losses_are_shown():
    table = Table(players=2, bands=["plain", "frail"]).to(Phase.COMBAT)
    table.fight({"leaks": 5}, {})
    table.to(Phase.UNITE).fight({"leaks": 2})
    table.to_prep(2)
    assert (told(table, 0), told(table, 1)) == ([(1, 5, 2, 2, 28)], [])


def test_a_boss_round_is_split_into_leaks_abilities_and_overtime():
    table = Table(bands=["plain"]).to(Phase.FINAL_ASSAULT)
    terms, [field] = table.match.battles.boss, table.match.battles.fields
    tick = terms.overtime_tick + 4 * 60  # four real seconds of overtime, at 1 each
    live = Live(tick=tick, counters={field.battle_id: Counters(0, 0, 1, (0,) * 4, 0, (0,), 7)})
    assert table.public(live).team_loss == TeamLoss(life=30, leaks=1, to_enemies=7, to_overtime=4)

    table.end_boss_round({"leaks": 1, "life_lost": 26, "boss_damage": (100,)}, won=False, tick=tick)
    result = result_view(table.to(Phase.RESULT).match)
    [loss] = result.losses
    [(enemy, count)] = loss.leaked.items()
    to_abilities = 26 - field.spec.kits[enemy].life_cost
    assert (count, loss.lost, loss.life, result.boss_hp.max - result.boss_hp.hp) == (1, 30, 0, 100)
    assert loss.team == TeamLoss(life=30, leaks=1, to_enemies=26, to_overtime=4, to_abilities=to_abilities)
