import pytest

from rules.loading.load import load_pack
from rules.match import intents
from rules.match.inputs import Connection
from rules.refusal import Code
from rules.state.loadout import Entry, Loadout
from rules.state.phases import Phase
from tests.rules.harness import Table, rule
from tests.rules.tiny import every_mode, skill, tiny_pack


@rule("briefing.confirm")
def test_the_briefing_ends_when_every_human_has_confirmed():
    table = Table(players=3, bots=[2])
    table.act(intents.InfoReady(), 0)
    table.act(intents.InfoReady(False), 0)
    table.act(intents.InfoReady(), 1)
    assert [player.status for player in table.public().players] == ["deciding", "ready", "ready"]
    table.act(intents.InfoReady(), 0)
    assert table.match.phase is Phase.BAND_DRAFT


@rule("briefing.bans", "briefing.switched_off")
def test_an_operator_is_banned_only_with_all_its_bonds():
    table = Table(tiny_pack(modes=every_mode(addonBans=1))).to_prep()
    assert (table.public().drawn_disabled_bonds, table.public().banned_operators) == (("wind",), ("archer",))
    assert list(table.state.pool.operators) == ["guard", "pike", "knight", "keeper", "hunter", "captain"]
    table.give("knight", (9, 5))
    table.give("archer", (9, 6))
    assert table.context().active_bonds() == ["wind"]


@rule("briefing.bans", "briefing.switched_off")
def test_a_bond_that_is_switched_off_counts_for_the_ban_and_is_never_active():
    table = Table(tiny_pack(modes=every_mode(coreBans=1, addonBans=1, inactiveBonds=["wind"]))).to_prep()
    public = table.public()
    assert (public.drawn_disabled_bonds, public.disabled_bonds) == (("steel",), ("steel", "wind"))
    assert public.banned_operators == ("guard", "pike", "archer", "knight")
    table.give("knight", (9, 5))
    table.give("archer", (9, 6))
    assert table.context().active_bonds() == []


@rule("briefing.loadout")
def test_the_loadout_locks_with_the_briefing():
    table = Table(tiny_pack(operators={"guard": {"skills": [skill(), skill(cost=7)]}}))
    change = intents.SetLoadout(Loadout(entries={"guard": Entry(skill=1)}))
    table.act(change)
    assert table.to(Phase.BAND_DRAFT).refusal(change) is Code.WRONG_PHASE
    table.to_prep().give("guard", (9, 5))
    assert table.to(Phase.COMBAT).spec().players[0].units[0].kit.skill.cost == 7


def voting(table):
    table.act(intents.Reroll(table.state.revision))
    return table.public().vote.vote_id


@rule("reroll.vote")
def test_the_opening_is_drawn_again_once_every_connected_human_agrees():
    table = Table(load_pack(), 4, bots=[3])
    before = (table.state.opening, table.state.drawn_bans)
    table.apply(Connection(2, False))
    table.act(intents.InfoReady(), 1)
    table.now = 10_000
    vote = voting(table)
    assert (table.public().vote.agreed, table.public().vote.waiting) == (("p0",), ("p1",))
    assert table.refusal(intents.RerollVote(vote, True), 3) is Code.BAD_TARGET
    table.act(intents.RerollVote(vote, True), 1)
    assert table.state.opening != before[0]
    assert table.state.drawn_bans != before[1]
    assert (table.public().revision, table.public().vote, table.match.next_deadline) == (1, None, 35_000)
    assert [player.ready for player in table.players] == [False, False, False, True]


@rule("reroll.vote")
def test_a_lone_human_needs_no_vote():
    table = Table()
    table.act(intents.Reroll(0))
    assert (table.public().revision, table.match.next_deadline) == (1, None)


@rule("reroll.hold")
def test_a_vote_holds_the_timer_until_it_is_cancelled():
    for cancel in (
        lambda table, vote: table.act(intents.RerollVote(vote, False), 1),
        lambda table, vote: table.act(intents.RerollVote(vote, False), 0),
        lambda table, vote: table.apply(Connection(2, False)),
        lambda table, vote: table.act(intents.Leave(), 2),
    ):
        table = Table(players=3)
        table.act(intents.InfoReady(), 1)
        table.now = 10_000
        vote = voting(table)
        assert table.match.next_deadline == 25_000
        assert table.refusal(intents.InfoReady()) is table.refusal(intents.Reroll(0)) is Code.VOTE_PENDING
        table.now = 60_000
        cancel(table, vote)
        assert (table.state.vote, table.state.revision, table.match.next_deadline) == (None, 0, 75_000)
        assert table.players[1].ready


@rule("reroll.deadline")
def test_a_vote_that_nobody_answers_fails_and_the_briefing_goes_on():
    table = Table(players=2)
    table.now = 20_000
    voting(table)
    assert table.public().deadline == 35_000
    table.time_out()
    assert (table.state.vote, table.state.revision, table.match.next_deadline) == (None, 0, 40_000)
    assert table.tickers() == [("Not everyone voted in time, so the opening stays.", None)]
    table.time_out()
    assert table.match.phase is Phase.BAND_DRAFT


@rule("reroll.deadline")
@pytest.mark.parametrize("answer", [None, False, True])
def test_a_host_who_keeps_asking_cannot_hold_the_briefing(answer):
    table = Table(players=2)
    while table.match.phase is Phase.BRIEFING and table.now < 600_000:
        vote = voting(table)
        table.now += 1_000
        if answer is None or table.match.next_deadline <= table.now:
            table.time_out()
        else:
            table.act(intents.RerollVote(vote, answer), 1)
    assert (table.match.phase, table.now) == (Phase.BAND_DRAFT, 145_000)


@rule("flow.untimed")
def test_with_two_humans_every_phase_but_a_battle_has_a_deadline():
    table = Table(load_pack(), 3, bots=[2])
    voting(table)
    while not table.match.finished:
        assert table.match.battles or table.match.next_deadline is not None
        table.step() if table.match.battles else table.time_out()


@rule("reroll.guards")
def test_requests_come_from_the_host_and_name_what_they_replace():
    table = Table(players=3, host=1)
    assert table.refusal(intents.Reroll(0), 0) is Code.NOT_HOST
    table.apply(Connection(1, False))
    assert table.refusal(intents.Reroll(1), 0) is Code.BAD_TARGET
    vote = voting(table)
    assert table.refusal(intents.RerollVote(vote + 1, True), 2) is Code.BAD_TARGET
    table.act(intents.RerollVote(vote, True), 2)
    table.now = 299
    assert table.refusal(intents.Reroll(1)) is Code.RATE
    table.now = 300
    table.act(intents.Reroll(1))


@rule("reroll.streams")
def test_another_opening_moves_no_draft_and_no_shop():
    plain, redrawn = Table(players=4, bots=[1, 2, 3]), Table(players=4, bots=[1, 2, 3])
    redrawn.act(intents.Reroll(0))
    assert plain.to_prep().state.band_draft.order == redrawn.to_prep().state.band_draft.order
    assert [player.shop for player in plain.players] == [player.shop for player in redrawn.players]
