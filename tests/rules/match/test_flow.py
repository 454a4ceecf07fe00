import pytest
from msgspec.structs import replace

from rules.match import intents
from rules.match.inputs import Act, BossOutcome, Connection, Deadline, FieldOutcome
from rules.match.results import result_view
from rules.refusal import Code, RefusedError
from rules.state.events import BattlesOpened, FieldCut, PauseChanged, PhaseChanged
from rules.state.phases import Phase
from sim.result import Leak
from tests.rules.harness import Table, made_up_result, rule
from tests.rules.tiny import BOSS_ROUND, card, every_mode, tiny_pack


def pack_with_a_draft():
    draft = {"round": 1, "tiers": [1, 6], "families": {"tactic": 1}}
    return tiny_pack(cards={"blank": card()}, modes=every_mode(cardRounds=[draft]))


@rule("flow.order")
def test_the_phases_follow_each_other_on_their_timers():
    table, waits = Table(pack_with_a_draft(), 2), []
    while table.match.round < 2 or table.match.phase is not Phase.COMBAT:
        if table.match.battles:
            assert table.match.next_deadline is None
            table.fight({"leaks": 1})
        waits.append((table.match.phase.value, table.match.next_deadline - table.now))
        table.time_out()
    assert waits == [
        ("INFO_CHECK", 25_000),
        ("BAND_DRAFT", 50_000),
        ("BAND_DRAFT", 50_000),
        ("BATTLE_CHECK", 3000),
        ("ROUND_START", 2000),
        ("SP_DRAFT", 30_000),
        ("SP_DRAFT", 16_000),
        ("PREP", 60_000),
        ("COMBAT", 1500),
        ("UNITE", 1500),
        ("SETTLE", 3000),
        ("ROUND_START", 2000),
        ("PREP", 70_000),
    ]
    table.to(Phase.RESULT)
    last = [event.phase for event in table.events if isinstance(event, PhaseChanged) and event.round == 4]
    assert last == [Phase.ROUND_START, Phase.PREP, Phase.FINAL_ASSAULT, Phase.RESULT]


@rule("flow.order")
def test_a_prep_ends_when_the_last_player_is_ready():
    table = Table(players=2).to_prep()
    table.act(intents.Ready(), 0)
    assert table.match.phase is Phase.PREP
    table.act(intents.Ready(), 1)
    assert table.match.phase is Phase.COMBAT


@rule("flow.untimed")
@pytest.mark.parametrize(("players", "cards"), [(1, 3), (3, 6)])
def test_a_lone_human_is_never_hurried(players, cards):
    table = Table(pack_with_a_draft(), players, bots=[1, 2])
    for phase in (Phase.BRIEFING, Phase.BAND_DRAFT, Phase.CARD_DRAFT):
        assert table.to(phase).match.next_deadline is None
    assert len(table.public().sp.cards) == cards
    assert table.to(Phase.PREP).match.next_deadline is None
    assert table.to(Phase.COMBAT).public().deadline == table.now + 40_000
    assert table.to(Phase.SETTLE).match.next_deadline == table.now + 3000
    assert table.public().deadline == 0


@rule("input.phase")
def test_intents_keep_to_their_phase():
    table = Table(players=2, bands=["frail"])
    assert table.refusal(intents.Refresh()) is Code.WRONG_PHASE
    assert table.refusal(intents.PickBand("plain")) is Code.WRONG_PHASE
    assert table.to_prep().refusal(intents.InfoReady()) is Code.WRONG_PHASE
    assert table.refusal(intents.PickChoice(0)) is Code.WRONG_PHASE
    table.play_round({"leaks": 10}, {"leaks": 1}).to_prep(2)
    assert table.refusal(intents.Refresh()) is Code.ELIMINATED
    table.act(intents.Emote("hello"))
    assert table.to(Phase.RESULT).refusal(intents.Emote("hello"), 1) is Code.WRONG_PHASE


@rule("input.seats")
@pytest.mark.parametrize(("mode", "players"), [("solo", 2), ("coop", 5), ("coop", 0)])
def test_a_match_needs_a_possible_number_of_seats(mode, players):
    with pytest.raises(RefusedError, match="players"):
        Table(players=players, mode=mode)


@rule("input.outcome")
def test_outcomes_and_deadlines_must_fit():
    table = Table(players=2).to_prep()
    table.give("guard", (9, 5))
    table.now = table.match.next_deadline - 1
    assert table.refusal(Deadline()) is Code.WRONG_PHASE
    field = table.to(Phase.COMBAT).match.battles.fields[0]
    result = made_up_result(field.spec)
    for misfit in (
        replace(result, players=()),
        replace(result, players=(replace(result.players[0], units=()),)),
        replace(result, leaked=(Leak(12, 0, 0),)),
        replace(result, leaked=(Leak(0, -1, 0),)),
    ):
        assert table.refusal(FieldOutcome(field.battle_id, misfit)) is Code.BAD_MSG
    assert table.refusal(BossOutcome(1, True, (result,))) is Code.WRONG_PHASE
    table.apply(FieldOutcome(field.battle_id, result))
    assert table.refusal(FieldOutcome(field.battle_id, result)) is Code.WRONG_PHASE
    field = table.to(Phase.FINAL_ASSAULT).match.battles.fields[0]
    assert table.refusal(FieldOutcome(field.battle_id, made_up_result(field.spec))) is Code.WRONG_PHASE
    assert table.refusal(BossOutcome(1, True, ())) is Code.BAD_MSG


@rule("input.streams")
def test_a_teammates_refreshes_do_not_move_my_shop():
    def my_shops(their_refreshes):
        table = Table(players=2).to_prep()
        for _ in range(their_refreshes):
            table.act(intents.Refresh(), 1)
        return [table.act(intents.Refresh()) and table.private().shop.slots for _ in range(4)]

    assert my_shops(0) == my_shops(3)
    assert len(set(my_shops(0))) > 1


@rule("away.disconnect")
def test_a_disconnected_player_fights_on_and_buys_nothing():
    table = Table(players=2).to_prep()
    guard = table.give("guard", (9, 5))
    table.apply(Connection(0, False))
    assert not table.match.is_automatic(0)
    table.to(Phase.COMBAT, 2)
    assert [unit.uid for unit in table.spec().players[0].units] == [guard.uid]
    assert (table.player.tally.funds_spent, table.public().players[0].connected) == (0, False)


@rule("away.autoplay")
def test_autoplay_hands_the_seat_to_a_bot_and_back():
    table = Table(players=2)
    for on in (True, False):
        table.act(intents.Autoplay(on), 1)
        assert (table.match.is_automatic(1), table.public().players[1].autoplay) == (on, on)


@rule("away.leave")
def test_leaving_returns_everything_and_cuts_the_battle():
    table = Table(players=3).to_prep(2)
    table.give("guard", (9, 5), items=["sword"])
    table.to(Phase.COMBAT).now += 2500
    step = table.act(intents.Leave())
    assert step.events == (FieldCut("m-2-n0", 150),)
    assert (table.state.pool.operators["guard"], table.state.pool.items["sword"]) == (24, 12)
    assert (table.player.life, table.player.rounds_passed, table.public().players[0].status) == (0, 1, "left")
    assert table.refusal(Connection(0, True)) is table.refusal(intents.Emote("hello")) is Code.ELIMINATED
    table.fight({"leaks": 12})
    table.time_out()
    assert table.match.phase is Phase.SETTLE


@rule("away.leave")
def test_leaving_during_the_pause_after_combat_takes_away_a_helper():
    table = Table(players=2).to(Phase.COMBAT)
    table.fight({"leaks": 2})
    table.act(intents.Leave(), 1)
    table.time_out()
    assert (table.match.phase, table.player.life) == (Phase.SETTLE, 28)


@rule("away.leave")
def test_the_enemies_of_a_player_who_left_do_not_come_again():
    table = Table(players=3).to(Phase.COMBAT)
    table.fight({"leaks": 2}, {"leaks": 5})
    table.act(intents.Leave(), 1)
    assert [spawn.source for spawn in table.to(Phase.UNITE).spec().spawns] == [0, 0]


@rule("away.shared")
def test_a_unite_goes_on_without_a_helper_who_leaves():
    table = Table(players=2).play_round({"leaks": 3})
    assert table.act(intents.Leave(), 1).events == ()
    table.fight({"leaks": 1, "coins": 3})
    table.to(Phase.SETTLE)
    assert (table.player.life, table.players[1].pending_funds) == (29, 0)


@rule("away.leave")
def test_leaving_on_ones_turn_passes_it_on():
    table = Table(pack_with_a_draft(), 4).to(Phase.BAND_DRAFT)
    first, second, *_ = table.state.band_draft.order
    table.now += 7000
    table.act(intents.Leave(), first)
    assert table.players[first].band == "plain"
    assert (table.state.band_draft.picker, table.match.next_deadline) == (second, table.now + 50_000)
    first, second, _ = table.to(Phase.CARD_DRAFT).state.card_draft.order
    table.now += 7000
    table.act(intents.Leave(), first)
    assert (table.state.card_draft.picker, table.match.next_deadline) == (second, table.now + 30_000)


@rule("away.shared")
def test_a_boss_field_goes_on_without_a_player_who_leaves():
    table = Table(players=3, bands=["plain", "frail", "stout"]).to(Phase.FINAL_ASSAULT)
    battles, sides = table.match.battles, table.state.pairs.copy()
    assert table.act(intents.Leave(), 2).events == ()
    assert (table.match.battles, table.state.pairs) == (battles, sides)
    assert [player.life for player in table.players] == [60, 20, 0]


@rule("away.end")
def test_a_match_ends_when_no_human_or_no_living_player_is_left():
    table = Table(players=2, bots=[1]).to_prep()
    table.act(intents.Leave())
    assert result_view(table.match).reason == "abandoned"
    table = Table(players=2, bands=["frail"]).play_round({"leaks": 10}, {"leaks": 1})
    table.act(intents.Leave(), 1)
    assert (table.match.finished, result_view(table.match).reason) == (True, "eliminated")


@rule("away.pause")
def test_a_pause_stops_the_field_clock():
    table = Table().to_prep()
    assert table.refusal(intents.Pause(True)) is Code.WRONG_PHASE
    table.act(intents.Pause(False))
    start = table.to(Phase.FINAL_ASSAULT, BOSS_ROUND).now
    table.now = start + 1000
    assert table.act(intents.Pause(True)).events == (PauseChanged(True),)
    assert (table.public().paused, table.match.field_tick(start + 9000)) == (True, 60)
    table.now = start + 9000
    table.apply(Connection(0, False))
    assert (table.public().paused, table.match.field_tick(start + 10_000)) == (False, 120)
    assert table.public().deadline == table.public().overtime_at == start + 128_000
    table.act(intents.Pause(True))
    table.end_boss_round()
    assert not table.match.paused
    assert Table(players=2).to(Phase.COMBAT).refusal(intents.Pause(True)) is Code.WRONG_PHASE


@rule("social.emotes")
def test_emotes_are_a_real_second_apart():
    table = Table(players=2, real_second=10_000)
    assert table.refusal(intents.Emote("rude")) is Code.BAD_MSG
    [shown] = table.act(intents.Emote("hello")).events
    assert (shown.message.player_id, shown.message.id, shown.seat) == ("p0", "hello", None)
    table.now = 9999
    assert table.refusal(intents.Emote("hello")) is Code.RATE
    table.act(intents.Emote("hello"), 1)
    table.now = 10_000
    table.act(intents.Emote("hello"))


def test_time_never_runs_backwards():
    table = Table(players=2)
    table.match.apply(5000, Act(0, intents.InfoReady()))
    table.match.apply(10, Act(1, intents.InfoReady()))
    assert table.match.next_deadline == 55_000


@rule("input.seats")
def test_only_a_seat_of_the_match_can_act():
    table = Table(players=2)
    assert table.refusal(intents.InfoReady(), -1) is table.refusal(intents.InfoReady(), 2) is Code.BAD_TARGET


@rule("away.pause", "input.outcome")
def test_an_outcome_ends_a_pause():
    table = Table().to(Phase.COMBAT)
    assert table.events[-1] == BattlesOpened(table.match.battles)
    assert table.refusal(Deadline()) is Code.WRONG_PHASE
    table.act(intents.Pause(True))
    table.fight()
    assert (table.match.paused, table.public().deadline) == (False, 0)
